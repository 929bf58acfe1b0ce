"""Mean F1 of the data-only methods on random systems, without and with prior knowledge.

python scripts/study_searches.py
"""

from dataclasses import replace
from statistics import mean

import numpy as np
from random_tables import discrete, graded, linear, mixed
from tabulate import tabulate

from harness import Graph, Problem
from harness.graph import Knowledge
from harness.graph.dags import Dag
from harness.methods import load_method
from harness.metrics import score_graph

METHODS = ("boss", "flop[restarts=50]", "flop", "ges", "pc")
# The kind of table, variables, edges, rows, systems.
SETTINGS = [
    (linear, 20, 40, 1000, 20),
    (linear, 20, 80, 1000, 20),
    (linear, 50, 200, 1000, 10),
    *((kind, 20, 40, 1000, 20) for kind in (mixed, graded, discrete)),
    *((kind, 11, 16, 100, 50) for kind in (linear, mixed, graded, discrete)),
]


def mean_f1(graphs: list[Graph], truths: list[Graph]) -> str:
    return f"{mean(score_graph(*pair)['f1'] for pair in zip(graphs, truths, strict=True)):.3f}"


def without_knowledge() -> str:
    table = []
    for kind, *size, systems in SETTINGS:
        truths, problems = zip(*(kind(*size, seed) for seed in range(systems)), strict=True)
        scores = [mean_f1(list(map(load_method(name), problems)), truths) for name in METHODS]
        table.append([kind.__name__, *size, systems, *scores])
    headers = ["Table", "Variables", "Edges", "Rows", "Systems", *METHODS]
    return tabulate(table, headers, "github", disable_numparse=True)


def with_three_tiers(truth: Graph, problem: Problem) -> Problem:
    tiers = np.array_split(Dag(truth.nodes, truth.edges).order, 3)
    return replace(problem, knowledge=Knowledge([tier.tolist() for tier in tiers]))


def with_knowledge() -> str:
    truths, problems = zip(*(linear(20, 40, 200, seed) for seed in range(30)), strict=True)
    informed = list(map(with_three_tiers, truths, problems))
    table = []
    for name in ("boss", "ges", "pc"):
        method = load_method(name)
        plain = list(map(method, problems))
        edited = [each.knowledge.edit(g)[0] for each, g in zip(informed, plain, strict=True)]
        bound = list(map(method, informed))
        table.append([name, *(mean_f1(graphs, truths) for graphs in (plain, edited, bound))])
    headers = ["Method", "No knowledge", "Edited afterwards", "Bound as it runs"]
    return tabulate(table, headers, "github", disable_numparse=True)


if __name__ == "__main__":
    print(without_knowledge(), with_knowledge(), sep="\n\n")
