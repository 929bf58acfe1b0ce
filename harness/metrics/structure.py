"""How far a graph's edges agree with a reference's."""

from __future__ import annotations

from collections.abc import Set
from itertools import groupby
from typing import Any

from harness.errors import InputError, unknown_name
from harness.graph import Edge, Graph
from harness.metrics.classes import cpdag
from harness.metrics.distances import identification_distances
from harness.metrics.registry import Case, Value, measure, metric
from harness.metrics.values import Metrics

DECIMALS = 6


def score_graph(graph: Graph, reference: Graph) -> Metrics:
    """The structural metrics of `graph`, which docs/metrics.md defines.

    A variable of the reference that `graph` lacks has no edges. One that the reference lacks is
    refused.
    """
    return measure(Case(on_nodes_of(graph, reference), reference), "metrics")


@metric("precision", "recall", "f1", "predicted", "true")
def _arcs(case: Case) -> dict[str, Value]:
    predicted, true = set(case.graph.arcs), set(case.reference.arcs)
    right = len(predicted & true)
    return {
        "precision": share(right, len(predicted)) or 0.0,
        "recall": share(right, len(true)) or 0.0,
        "f1": f1(predicted, true),
        "predicted": len(predicted),
        "true": len(true),
    }


@metric("is_dag", "has_cycle")
def _shape(case: Case) -> dict[str, Value]:
    return {"is_dag": case.graph.is_dag, "has_cycle": case.graph.has_cycle}


@metric("skeleton_f1", "shd")
def _pairs(case: Case) -> dict[str, Value]:
    marks, true_marks = _marks(case.graph), _marks(case.reference)
    return {"skeleton_f1": f1(marks.keys(), true_marks.keys()), "shd": _shd(marks, true_marks)}


@metric("sid", "aid", "sid_repaired", "aid_repaired")
def _distances(case: Case) -> dict[str, int | None]:
    return identification_distances(case.graph, case.reference)


@metric("cpdag_shd")
def _between_classes(case: Case) -> dict[str, Value]:
    return {"cpdag_shd": _shd(_marks(cpdag(case.graph)), _marks(cpdag(case.reference)))}


@metric("auprc")
def _average_precision(case: Case) -> dict[str, Value]:
    """Tied edges enter together, and the pairs that were given no confidence enter last."""
    true, size = set(case.reference.arcs), len(case.reference.nodes)
    confidence = {
        edge: value for edge, value in case.graph.confidence.items() if edge[0] != edge[1]
    }
    if not confidence or not true:
        return {}
    area, right, claimed = 0.0, 0, 0
    ranked = sorted(confidence, key=lambda edge: -confidence[edge])
    # A confidence of 0 says no more than none at all.
    ranked = ranked if confidence[ranked[-1]] < 0 else [e for e in ranked if confidence[e]]
    for _, tied in groupby(ranked, key=confidence.__getitem__):
        hits = [edge in true for edge in tied]
        right, claimed = right + sum(hits), claimed + len(hits)
        area += sum(hits) * right / claimed
    area += (len(true) - right) * len(true) / (size * (size - 1))
    return {"auprc": share(area, len(true))}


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
    return Graph(reference.nodes, graph.edges, graph.undirected, graph.confidence)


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


def _shd(marks: dict[frozenset[str], _Mark], true_marks: dict[frozenset[str], _Mark]) -> int:
    return sum(marks.get(pair) != true_marks.get(pair) for pair in marks | true_marks)
