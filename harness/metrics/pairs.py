"""Fidelity over every pair of a root and a non-root of the reference, all pairs at once."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from harness.graph import Graph
from harness.graph.dags import Dag
from harness.metrics.registry import Value
from harness.metrics.structure import DECIMALS, share

if TYPE_CHECKING:
    import pandas as pd

Matrix = NDArray[Any]
NEGLIGIBLE = 1e-9


def score_pairs(dag: Graph, reference: Graph, data: pd.DataFrame | None) -> dict[str, Value]:
    """Treat each root in turn as the protected attribute, and each other node as the outcome."""
    edges, true_edges = _adjacency(dag), _adjacency(reference)
    reach, true_reach = _reach(dag), _reach(reference)
    root = ~true_edges.any(axis=0)
    pairs = np.outer(root, ~root)
    found, true = reach & pairs, true_reach & pairs
    either = found | true
    scores = {
        "pairs_with_path": int(true.sum()),
        "pairs_without_path": int((pairs & ~true).sum()),
        "pair_f1": share(_path_f1s(dag, reference)[either].sum(), either.sum()),
        "pair_false_zeros": share((true & ~found).sum(), true.sum()),
        "pair_false_paths": share((found & ~true).sum(), (pairs & ~true).sum()),
        "pair_sign_right": None,
        "pair_effect_error": None,
    }
    if data is not None:
        values = _standardised(data[list(reference.nodes)].to_numpy(dtype=float))
        effects = _total_effects(edges, values) * reach
        true_effects = _total_effects(true_edges, values) * true_reach
        signed = true & (np.abs(true_effects) > NEGLIGIBLE)
        agree = signed & (effects * np.sign(true_effects) > NEGLIGIBLE)
        scores["pair_sign_right"] = share(agree.sum(), signed.sum())
        errors = np.abs(effects - true_effects)[pairs]
        scores["pair_effect_error"] = share(errors.sum(), errors.size)
    return scores


def path_f1(dag: Graph, reference: Graph, source: str, target: str) -> float:
    """F1 on the edges that lie on some path from `source` to `target`."""
    scores = _path_f1s(dag, reference)
    return round(float(scores[dag.nodes.index(source), dag.nodes.index(target)]), DECIMALS)


def _path_f1s(dag: Graph, reference: Graph) -> Matrix:
    edges, true_edges = _adjacency(dag), _adjacency(reference)
    reach, true_reach = _reach(dag), _reach(reference)
    shared = _edges_on_paths(edges & true_edges, reach & true_reach)
    total = _edges_on_paths(edges, reach) + _edges_on_paths(true_edges, true_reach)
    return 2 * shared / np.maximum(total, 1)


def _edges_on_paths(edges: Matrix, reach: Matrix) -> Matrix:
    """At [s, t], the number of edges u -> v such that s reaches u and v reaches t."""
    return reach.astype(float) @ edges.astype(float) @ reach.astype(float)


def _adjacency(dag: Graph) -> Matrix:
    index = {node: i for i, node in enumerate(dag.nodes)}
    matrix = np.zeros((len(index), len(index)), dtype=bool)
    for cause, effect in dag.edges:
        matrix[index[cause], index[effect]] = True
    return matrix


@lru_cache(maxsize=4)
def _reach(dag: Graph) -> Matrix:
    """At [s, t], whether s is t or leads to it."""
    below = map(Dag(dag.nodes, dag.edges).descendants, dag.nodes)
    return np.array([[node in each for node in dag.nodes] for each in below])


def _standardised(values: Matrix) -> Matrix:
    varies = np.ptp(values, axis=0) > 0
    return (values - values.mean(axis=0)) * varies / np.where(varies, values.std(axis=0), 1)


def _total_effects(edges: Matrix, values: Matrix) -> Matrix:
    weights = np.zeros(edges.shape)
    for child in np.flatnonzero(edges.any(axis=0)):
        parents = edges[:, child]
        fit = np.linalg.lstsq(values[:, parents], values[:, child], rcond=NEGLIGIBLE)
        weights[parents, child] = fit[0]
    return np.linalg.inv(np.eye(len(edges)) - weights)
