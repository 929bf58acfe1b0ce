"""How far a graph's edges agree with a reference's."""

from __future__ import annotations

from collections.abc import Set
from typing import Any

from harness.errors import InputError, unknown_name
from harness.graph import Edge, Graph
from harness.metrics.distances import identification_distances

DECIMALS = 6


def score_graph(graph: Graph, reference: Graph) -> dict[str, Any]:
    """The structural metrics of `graph`, which docs/metrics.md defines.

    A variable of the reference that `graph` lacks has no edges. One that the reference lacks is
    refused.
    """
    graph = on_nodes_of(graph, reference)
    predicted, true = set(graph.arcs), set(reference.arcs)
    right = len(predicted & true)
    marks, true_marks = _marks(graph), _marks(reference)
    return {
        "precision": share(right, len(predicted)) or 0.0,
        "recall": share(right, len(true)) or 0.0,
        "f1": f1(predicted, true),
        "predicted": len(predicted),
        "true": len(true),
        "is_dag": graph.is_dag,
        "has_cycle": graph.has_cycle,
        "skeleton_f1": f1(marks.keys(), true_marks.keys()),
        "shd": sum(marks.get(pair) != true_marks.get(pair) for pair in marks | true_marks),
        **identification_distances(graph, reference),
    }


def compare_edges(graph: Graph, reference: Graph) -> dict[str, list[Edge]]:
    """Sort edges into `right`, `reversed`, `unoriented`, `spurious` and `missing`.

    `unoriented` joins the right variables, but only one of the graphs gives it a direction.
    `missing` holds the reference's edges between variables that `graph` does not join.
    """
    graph = on_nodes_of(graph, reference)
    marks, true_marks = _marks(graph), _marks(reference)
    kinds: dict[str, list[Edge]] = {
        kind: [] for kind in ("right", "reversed", "unoriented", "spurious", "missing")
    }
    for edge, mark in _marked_edges(graph):
        true_mark = true_marks.get(frozenset(edge))
        if true_mark is None:
            kinds["spurious"].append(edge)
        elif mark <= true_mark:
            kinds["right"].append(edge)
        elif _NO_DIRECTION in mark | true_mark:
            kinds["unoriented"].append(edge)
        else:
            kinds["reversed"].append(edge)
    kinds["missing"] = [e for e, _ in _marked_edges(reference) if frozenset(e) not in marks]
    return kinds


def on_nodes_of(graph: Graph, reference: Graph) -> Graph:
    """`graph` with the reference's variables, in the reference's order."""
    if graph.nodes == reference.nodes:
        return graph
    if not reference.nodes:
        raise InputError("The reference graph has no variables; give one that lists its edges.")
    known = set(reference.nodes)
    for node in graph.nodes:
        if node not in known:
            raise unknown_name("variable of the reference graph called", node, reference.nodes)
    return Graph(reference.nodes, graph.edges, graph.undirected)


def f1(predicted: Set[Any], true: Set[Any]) -> float:
    """F1 of two sets. Nothing right scores 0, even when there was nothing to find."""
    return share(2 * len(predicted & true), len(predicted) + len(true)) or 0.0


def share(part: float, whole: float) -> float | None:
    return round(float(part / whole), DECIMALS) + 0.0 if whole else None


_NO_DIRECTION = None
_Mark = set[Edge | None]


def _marked_edges(graph: Graph) -> list[tuple[Edge, _Mark]]:
    arrows: list[tuple[Edge, _Mark]] = [(edge, {edge}) for edge in graph.edges]
    return arrows + [(edge, {_NO_DIRECTION}) for edge in graph.undirected]


def _marks(graph: Graph) -> dict[frozenset[str], _Mark]:
    """What joins each adjacent pair: one arrow, two arrows or a line."""
    marks: dict[frozenset[str], _Mark] = {}
    for edge, mark in _marked_edges(graph):
        marks.setdefault(frozenset(edge), set()).update(mark)
    return marks
