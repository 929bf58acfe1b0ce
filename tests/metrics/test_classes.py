"""CPDAGs, against their definition, on every graph of four variables."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

from harness import Graph
from harness.metrics import cpdag
from harness.metrics.distances import is_dag_or_cpdag

NODES = "abcd"
PAIRS = list(combinations(NODES, 2))


def every_graph():
    for marks in product(" ><-", repeat=len(PAIRS)):
        marked = list(zip(PAIRS, marks, strict=True))
        arrows = [pair if mark == ">" else pair[::-1] for pair, mark in marked if mark in "><"]
        yield Graph(NODES, arrows, [pair for pair, mark in marked if mark == "-"])


@cache
def classes():
    """The DAGs of each skeleton and set of colliders, by the marks that they all share."""
    members = defaultdict(list)
    for dag in (graph for graph in every_graph() if graph.is_dag):
        skeleton = frozenset(map(frozenset, dag.edges))
        colliders = frozenset(
            (pair, node)
            for node in NODES
            for pair in map(frozenset, combinations(dag.parents(node), 2))
            if pair not in skeleton
        )
        members[skeleton, colliders].append(dag)
    return {
        Graph(NODES, set.intersection(*(set(dag.edges) for dag in dags)), dags[0].edges): dags
        for dags in members.values()
    }


def test_there_are_as_many_dags_and_classes_as_are_known():
    assert (sum(map(len, classes().values())), len(classes())) == (543, 185)


def test_each_dag_and_each_cpdag_gives_the_cpdag_of_its_class():
    for expected, dags in classes().items():
        assert {cpdag(graph) for graph in (expected, *dags)} == {expected}


def test_exactly_the_dags_and_cpdags_are_recognised():
    expected = {graph for pattern, dags in classes().items() for graph in (pattern, *dags)}
    assert set(filter(is_dag_or_cpdag, every_graph())) == expected
