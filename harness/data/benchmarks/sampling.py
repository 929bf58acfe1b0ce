"""Random graphs and samples that are the same under every version of numpy.

Committed results and recorded prompts depend on these streams. So each draw comes from
`RandomState`, which numpy has frozen; sums run in a fixed order, outside BLAS; and values are
rounded. Rows are drawn one after another, so a small sample is the start of a larger one.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np
import pandas as pd

from harness.errors import InputError
from harness.graph import Edge, Graph

Seed = int | Sequence[int]
DECIMALS = 4
MOST_CELLS = 10_000_000
"""In one probability table."""


@dataclass(frozen=True, eq=False)
class ProbabilityTable:
    """One variable's distribution. The array has an axis for each parent, then its own."""

    states: tuple[str, ...]
    parents: tuple[str, ...]
    probabilities: np.ndarray


def random_dag(nodes: int | Sequence[str], edges: int, seed: Seed = 0) -> Graph:
    """A DAG with exactly `edges` edges, whose order of nodes says nothing of its causal order.

    `nodes` is the names, or a count for X01, X02 and so on.
    """
    names = numbered("X", nodes) if isinstance(nodes, int) else list(nodes)
    stream = np.random.RandomState(seed)
    pairs = list(combinations([names[i] for i in stream.permutation(len(names))], 2))
    if not 0 <= edges <= len(pairs):
        raise InputError(
            f"A DAG on {len(names)} nodes cannot have {edges} edges; ask for 0 to {len(pairs)}."
        )
    return Graph(names, [pairs[i] for i in stream.permutation(len(pairs))[:edges]])


def random_weights(
    graph: Graph, seed: Seed = 0, *, low: float = 0.5, high: float = 1.0, signed: bool = True
) -> dict[Edge, float]:
    """A weight for each edge, of a size between `low` and `high`, to two decimals."""
    draws = np.random.RandomState(seed).random_sample((len(graph.edges), 2)).tolist()
    return {
        edge: round(low + (high - low) * size, 2) * (-1 if signed and sign < 0.5 else 1)
        for edge, (size, sign) in zip(graph.edges, draws, strict=True)
    }


def sample_linear(
    graph: Graph, weights: Mapping[Edge, float], n: int, seed: Seed = 0
) -> pd.DataFrame:
    """Rows of a linear-Gaussian model with unit noise and no intercepts."""
    noise = np.random.RandomState(seed).standard_normal((n, len(graph.nodes)))
    columns = dict(zip(graph.nodes, noise.T.copy(), strict=True))
    for node, parents in _parents_in_causal_order(graph):
        for parent in parents:
            columns[node] += weights[parent, node] * columns[parent]
    # Adding zero turns -0.0 into 0.0.
    return pd.DataFrame({node: values.round(DECIMALS) + 0.0 for node, values in columns.items()})


def sample_noisy_or(
    graph: Graph, weights: Mapping[Edge, float], n: int, seed: Seed, *, root: float, leak: float
) -> pd.DataFrame:
    """Rows of 0s and 1s: each cause that is on turns its effect on with the edge's weight.

    A node with no causes is on with probability `root`; any other comes on unaided with `leak`.
    """
    draws = _uniform_draws(graph, n, seed)
    columns: dict[str, np.ndarray] = {}
    for node, parents in _parents_in_causal_order(graph):
        stays_off = np.full(n, 1 - (leak if parents else root))
        for parent in parents:
            stays_off *= np.where(columns[parent], 1 - weights[parent, node], 1.0)
        columns[node] = (draws[node] >= stays_off).astype(np.int64)
    return pd.DataFrame({node: columns[node] for node in graph.nodes})


def sample_tables(
    graph: Graph, tables: Mapping[str, ProbabilityTable], n: int, seed: Seed
) -> pd.DataFrame:
    """Rows of state codes from a discrete Bayesian network."""
    draws = _uniform_draws(graph, n, seed)
    columns: dict[str, np.ndarray] = {}
    for node, _ in _parents_in_causal_order(graph):
        table = tables[node]
        cumulative = table.probabilities.cumsum(axis=-1)
        bounds = (cumulative / cumulative[..., -1:])[tuple(columns[p] for p in table.parents)]
        columns[node] = (draws[node][:, None] >= bounds).sum(axis=1, dtype=np.int64)
    return pd.DataFrame({node: columns[node] for node in graph.nodes})


def numbered(prefix: str, count: int) -> list[str]:
    width = max(2, len(str(count)))
    return [f"{prefix}{number:0{width}}" for number in range(1, count + 1)]


def _uniform_draws(graph: Graph, n: int, seed: Seed) -> dict[str, np.ndarray]:
    draws = np.random.RandomState(seed).random_sample((n, len(graph.nodes)))
    return dict(zip(graph.nodes, draws.T, strict=True))


def _parents_in_causal_order(graph: Graph) -> list[tuple[str, list[str]]]:
    if not graph.is_dag:
        raise InputError("Only a DAG can be sampled; orient every edge and break every cycle.")
    parents: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for cause, effect in graph.edges:
        parents[effect].append(cause)
    return [(node, parents[node]) for node in TopologicalSorter(parents).static_order()]
