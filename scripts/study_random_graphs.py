"""The guided methods on random systems. Their settings were chosen here, and on no benchmark.

python scripts/study_random_graphs.py [SYSTEMS [FIRST_SEED]]
"""

import sys
from collections.abc import Iterator
from itertools import count, islice, pairwise
from statistics import fmean

import networkx as nx
import numpy as np
from tabulate import tabulate

from harness import Graph, Problem
from harness.data import random_dag, random_weights, sample_linear
from harness.data.benchmarks.sampling import ProbabilityTable, sample_tables
from harness.llm import Provider
from harness.methods import load_method
from harness.metrics import score_graph
from harness.runs.replies.expert import SimulatedExpert
from harness.runs.replies.expert_belief import PROFILES

ROWS = 100
# Variables and edges.
KINDS = {
    "linear, sparse": (11, 11),
    "linear, dense": (11, 20),
    "linear, deep": (11, 21),
    "discrete": (11, 13),
    "discrete, rare states": (8, 9),
}
REACH = 3
ADVISERS = {
    "got-cd-guided": [f"profile={name}" for name in PROFILES],
    "order-guided": ["order=0.95", "order=0.85", "order=0.7", "profile=worthless", "order=0.35"],
}


def structure(kind: str, seed: int) -> Graph:
    """In a deep graph an edge reaches at most three places along the causal order."""
    dag = random_dag(*KINDS[kind], seed)
    if "deep" not in kind:
        return dag
    stream = np.random.RandomState(seed)
    order = stream.permutation(dag.nodes).tolist()
    near = [(a, b) for place, a in enumerate(order) for b in order[place + 1 :][:REACH]]
    return Graph(dag.nodes, [near[i] for i in stream.permutation(len(near))[: len(dag.edges)]])


def system(kind: str, seed: int, path: list[str] | None = None) -> tuple[Graph, Problem]:
    truth = structure(kind, seed)
    roles = {"protected": path[0], "outcome": path[-1]} if path else {}
    if kind.startswith("linear"):
        # Positive weights pile up along a deep graph, until neighbours are nearly collinear.
        deep = "deep" in kind
        weights = random_weights(truth, seed, low=0.5 if deep else 0.3, signed=not deep)
        data = sample_linear(truth, weights, ROWS, seed)
        return truth, Problem((data - data.mean()) / data.std(), seed=seed, **roles)
    stream = np.random.RandomState(seed)
    rare = "rare" in kind
    states = {node: 2 if rare else stream.choice([2, 2, 3, 4]) for node in truth.nodes}
    tables = {}
    for node in truth.nodes:
        shape = [states[parent] for parent in truth.parents(node)]
        chances = stream.dirichlet(
            [1.5, 0.4] if rare else np.full(states[node], 0.6), shape or None
        )
        tables[node] = ProbabilityTable(("",) * states[node], truth.parents(node), chances)
    data = sample_tables(truth, tables, ROWS, seed)
    return truth, Problem(data, seed=seed, discrete=frozenset(truth.nodes), **roles)


def solve(name: str, truth: Graph, problem: Problem, adviser: str = "") -> Graph:
    model = f"simulated-expert[{adviser}]" if adviser else "simulated-expert"
    return load_method(name)(problem, Provider(SimulatedExpert(truth, model, problem.seed)))


def audits(kind: str, first: int, connected: bool) -> Iterator[tuple[int, list[str]]]:
    """Seeds, each with a root S and a sink Y: a shortest indirect path, or the unjoined pair."""
    for seed in count(first):
        dag = structure(kind, seed).to_networkx()
        roots = [node for node in dag if not dag.in_degree(node) and dag.out_degree(node)]
        sinks = [node for node in dag if dag.in_degree(node) and not dag.out_degree(node)]
        for root, sink in ((root, sink) for root in roots for sink in sinks):
            path = nx.shortest_path(dag, root, sink) if nx.has_path(dag, root, sink) else None
            if (path and len(path) > 2) if connected else not path:
                yield seed, path or [root, sink]
                break


def print_accuracy(seeds: range) -> None:
    drawn = [[system(kind, seed) for seed in seeds] for kind in KINDS]
    runs = [("ges", ""), ("order-posterior", "")]
    runs += [
        (name, each) for each in ADVISERS["got-cd-guided"] for name in ("got-cd", "got-cd-guided")
    ]
    runs += [("order-guided", each) for each in ADVISERS["order-guided"]]
    rows = []
    for name, adviser in runs:
        means = [
            fmean(score_graph(solve(name, *each, adviser), each[0])["f1"] for each in systems)
            for systems in drawn
        ]
        rows.append([name, adviser, *means, fmean(means)])
    headers = ["Method", "Simulated expert", *KINDS, "Mean"]
    print(tabulate(rows, headers, "github", floatfmt=".2f"), end="\n\n", flush=True)


def print_paths(systems: int, first: int) -> None:
    rows = []
    # Nearly every root of a deep graph reaches every sink, so it has no unjoined pairs to offer.
    for kind in (kind for kind in KINDS if "deep" not in kind):
        for name in ("got-cd", "got-cd-guided", "got-cd-fair"):
            shares = []
            for connected in (True, False):
                hits = []
                for seed, path in islice(audits(kind, first, connected), systems):
                    dag = solve(name, *system(kind, seed, path)).to_networkx()
                    whole = all(dag.has_edge(*edge) for edge in pairwise(path))
                    hits.append(whole if connected else nx.has_path(dag, path[0], path[-1]))
                shares.append(fmean(hits))
            rows.append([kind, name, *shares])
    headers = ["Systems", "Method", "Path recovered", "Path invented"]
    print(tabulate(rows, headers, "github", floatfmt=".0%"))


def main(systems: int = 50, first: int = 1000) -> None:
    print_accuracy(range(first, first + systems))
    print_paths(systems, first)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
