"""Probability tables for a graph that comes with its states, but with no numbers.

Stored results depend on every step here, so a change needs a model of another name.
"""

from __future__ import annotations

import math
import zlib

import numpy as np
import pandas as pd

from harness.data.benchmarks.bif import States
from harness.data.benchmarks.sampling import (
    DECIMALS,
    ProbabilityTable,
    Seed,
    random_weights,
    sample_tables,
)
from harness.graph import Graph


def sample_seeded(graph: Graph, states: States, n: int, seed: Seed) -> pd.DataFrame:
    """`seed` draws the rows. The tables depend on the graph alone."""
    return sample_tables(graph, seeded_tables(graph, states), n, seed)


def seeded_tables(graph: Graph, states: States) -> dict[str, ProbabilityTable]:
    """Each variable is a weighted sum of its causes, with unit normal noise, cut into its states.

    No weight is below 0.5, so every edge matters, whatever the states of the other causes.
    """
    from scipy.special import ndtr, ndtri

    seed = zlib.crc32("\n".join(graph.nodes).encode())
    weights, stream = random_weights(graph, [0, seed]), np.random.RandomState([1, seed])
    # Roots and effects draw their shares alike, so that the shares hint at no causal order.
    sizes = {name: 1 + stream.random_sample(len(states[name])) for name in graph.nodes}
    shares = {name: each / math.fsum(each) for name, each in sizes.items()}
    tables = {}
    for name in graph.nodes:
        parents, mean = tuple(graph.parents(name)), np.zeros(())
        for parent in parents:
            mean = mean[..., None] + weights[parent, name] * _scores(shares[parent])
        spread = math.sqrt(1 + math.fsum(weights[parent, name] ** 2 for parent in parents))
        cuts = spread * ndtri(shares[name].cumsum()[:-1])
        below = ndtr(cuts - mean[..., None]).round(DECIMALS)
        tables[name] = ProbabilityTable(states[name], parents, np.diff(below, prepend=0, append=1))
    return tables


def _scores(shares: np.ndarray) -> np.ndarray:
    """The states' places in their list, scaled to a mean of 0 and a variance of 1."""
    places = np.arange(len(shares)) - math.fsum(shares * np.arange(len(shares)))
    return places / math.sqrt(math.fsum(shares * places**2))
