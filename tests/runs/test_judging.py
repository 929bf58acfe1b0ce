"""Renaming or reordering the variables changes no audit and no fidelity metric."""

import random
from itertools import permutations

import pytest

from harness import Graph
from harness.data import random_dag, random_weights, sample_linear
from harness.graph import allowed
from harness.metrics import cpdag
from harness.runs.execute.judging import Truth, judge

ANSWERS = {
    "a class": lambda true, some: cpdag(true),
    "lines": lambda true, some: Graph(true.nodes, [], some(14)),
    "cycles": lambda true, some: Graph(true.nodes, [*true.edges, *some(4)]),
    "both": lambda true, some: Graph(true.nodes, some(9), some(5)),
    "a dag": lambda true, some: true,
}


def figures(value, names):
    """Flat, in the given names, and without the sentences and the list whose order is free."""
    if isinstance(value, dict):
        kept = [key for key in value if key not in ("reason", "warnings", "edges_removed")]
        return [each for key in kept for each in figures(value[key], names)]
    if isinstance(value, list):
        return [each for part in value for each in figures(part, names)]
    return [names.get(value, value)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("answer", ANSWERS)
def test_spelling_and_order_change_nothing(answer, seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(allowed, "MOST_LISTED", 1)
        monkeypatch.setattr(allowed, "DRAWS", 5)
    chance, true = random.Random(seed), random_dag(7, 13, seed)
    data = sample_linear(true, random_weights(true, seed), 80, seed)
    path = max(
        ((a, b, c) for a, b in true.edges for c in true.children(b)),
        key=lambda path: len(true.parents(path[2])),
    )
    if seed > 1:
        twin, *_ = (name for name in true.parents(path[2]) if name not in path)
        data[twin] = data[path[1]]
    pairs = list(permutations(true.nodes, 2))
    graph = ANSWERS[answer](true, lambda count: chance.sample(pairs, count))
    before = judge(graph, Truth(data, true, path, frozenset()))

    for _ in range(2):
        names = dict(zip(true.nodes, chance.sample("abcdefg", 7), strict=True))
        order = chance.sample("abcdefg", 7)
        found, reference = (
            Graph(order, each.edges, each.undirected)
            for each in (graph.renamed(names), true.renamed(names))
        )
        table = data.rename(columns=names)[order]
        after = judge(found, Truth(table, reference, tuple(map(names.get, path)), frozenset()))
        for part in ("audit", "fidelity"):
            assert figures(after[part], {}) == pytest.approx(figures(before[part], names), abs=2e-6)
