"""Fidelity over every pair of a root and a non-root of the reference, all pairs at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from harness.graph import Graph
from harness.metrics.registry import Value
from harness.metrics.structure import DECIMALS, share

if TYPE_CHECKING:
    import pandas as pd

Matrix = NDArray[Any]
NEGLIGIBLE = 1e-9
_MOST_CELLS = 2**18


def score_pairs(
    dag: Graph, reference: Graph, data: pd.DataFrame | None, others: Sequence[Graph] = ()
) -> dict[str, Value]:
    """Treat each root in turn as the protected attribute, and each other node as the outcome.

    Each score is the mean over `dag` and the `others`.
    """
    [(true_edges, true_reach)] = _stacks([reference])
    root = ~true_edges[0].any(axis=0)
    pairs = np.outer(root, ~root)
    true, parted = true_reach & pairs, ~true_reach & pairs
    if data is not None:
        fits = _Fits(data[list(reference.nodes)].to_numpy(dtype=float))
        true_effects = fits.total_effects(true_edges) * true_reach
    shares: dict[str, list[float]] = defaultdict(list)

    def add(name: str, values: Matrix, among: Matrix) -> None:
        parts, wholes = np.broadcast_arrays((values * among).sum((1, 2)), among.sum((1, 2)))
        shares[name].extend(parts[wholes > 0] / wholes[wholes > 0])

    for edges, reach in _stacks([dag, *others]):
        add("pair_f1", _path_f1s(edges, reach, true_edges, true_reach), reach & pairs | true)
        add("pair_false_zeros", ~reach, true)
        add("pair_false_paths", reach, parted)
        if data is not None:
            effects = fits.total_effects(edges) * reach
            signed = true & (np.abs(true_effects) > NEGLIGIBLE)
            add("pair_sign_right", effects * np.sign(true_effects) > NEGLIGIBLE, signed)
            add("pair_effect_error", np.abs(effects - true_effects), pairs[None])
    return {
        "pairs_with_path": int(true.sum()),
        "pairs_without_path": int(parted.sum()),
        **dict.fromkeys(["pair_sign_right", "pair_effect_error"]),
        **{name: share(sum(values), len(values)) for name, values in shares.items()},
    }


def path_f1(
    dag: Graph, reference: Graph, source: str, target: str, others: Sequence[Graph] = ()
) -> float:
    """F1 on the edges that lie on some path from `source` to `target`: the mean over the DAGs."""
    [true], place = _stacks([reference]), (dag.nodes.index(source), dag.nodes.index(target))
    scores = [_path_f1s(*stack, *true)[:, *place] for stack in _stacks([dag, *others])]
    return round(float(np.concatenate(scores).mean()), DECIMALS)


def _path_f1s(edges: Matrix, reach: Matrix, true_edges: Matrix, true_reach: Matrix) -> Matrix:
    shared = _edges_on_paths(edges & true_edges, reach & true_reach)
    total = _edges_on_paths(edges, reach) + _edges_on_paths(true_edges, true_reach)
    return 2 * shared / np.maximum(total, 1)


def _edges_on_paths(edges: Matrix, reach: Matrix) -> Matrix:
    """At [s, t], the number of edges u -> v such that s reaches u and v reaches t."""
    return reach.astype(float) @ edges.astype(float) @ reach.astype(float)


def _stacks(dags: Sequence[Graph]) -> Iterator[tuple[Matrix, Matrix]]:
    """Several DAGs at a time. At [d, s, t]: whether s -> t, and whether s is t or leads to it."""
    index = {node: i for i, node in enumerate(dags[0].nodes)}
    size = len(index)
    step = max(_MOST_CELLS // size**2, 1)
    for start in range(0, len(dags), step):
        some = dags[start : start + step]
        edges = np.zeros((len(some), size, size), dtype=bool)
        for matrix, dag in zip(edges, some, strict=True):
            for cause, effect in dag.edges:
                matrix[index[cause], index[effect]] = True
        reach = (edges | np.eye(size, dtype=bool)).astype(np.float32)
        for _ in range(size.bit_length()):
            reach = np.minimum(reach @ reach, 1)
        yield edges, reach > 0


def _standardised(values: Matrix) -> Matrix:
    varies = np.ptp(values, axis=0) > 0
    return (values - values.mean(axis=0)) * varies / np.where(varies, values.std(axis=0), 1)


class _Fits:
    """Least squares on standardised columns. Many DAGs share a family, so each is fitted once."""

    def __init__(self, values: Matrix) -> None:
        self._values = _standardised(values)
        self._known: dict[tuple[int, bytes], Matrix] = {}

    def total_effects(self, edges: Matrix) -> Matrix:
        weights = np.zeros(edges.shape)
        for dag, child in np.argwhere(edges.any(axis=1)).tolist():
            weights[dag, :, child] = self._weights(child, edges[dag, :, child])
        return np.linalg.inv(np.eye(edges.shape[1]) - weights)

    def _weights(self, child: int, parents: Matrix) -> Matrix:
        key = child, parents.tobytes()
        if key not in self._known:
            causes, effect = self._values[:, parents], self._values[:, child]
            self._known[key] = np.zeros(len(parents))
            self._known[key][parents] = np.linalg.lstsq(causes, effect, rcond=NEGLIGIBLE)[0]
        return self._known[key]
