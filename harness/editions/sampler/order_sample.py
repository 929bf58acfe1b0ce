"""Average over DAGs by sampling causal orders (Friedman and Koller, 2003).

Several chains start at random and grow sharper by steps, and at each step the better ones replace
the worse. That keeps them off poor peaks, and it also measures how likely a prior made the data.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.editions.sampler import chains
from harness.editions.sampler.families import FamilyTables
from harness.editions.sampler.log_units import UNIT, WHOLE, Stream, Units, in_units, stream_from
from harness.learning.arrays import Floats, Pattern

CHAINS, FEWEST_CHAINS = 16, 2
STEPS, SWEEPS = 48, 24
_VARIABLES_IN_ALL_CHAINS = 512


@dataclass(frozen=True, eq=False)
class GraphPrior:
    """What is expected of the graph before the data are seen, in natural logarithms."""

    odds: Floats
    """Of the edge i -> j, in an order that has i before j."""
    lead: Floats
    """What an order gains by putting i before j and not after it."""


class OrderSample:
    """Orders drawn from the posterior under one prior. A `rough` sample takes half the steps."""

    def __init__(
        self, families: FamilyTables, prior: GraphPrior, seed: int, *, rough: bool = False
    ) -> None:
        self._families, self._prior, self._stream = families, prior, stream_from(seed)
        self._weights = families.weights(in_units(prior.odds))
        self._sums = self._weights.copy()
        chains.sum_subsets(self._sums, 0, 0)
        tables = self._sums, families.bits, in_units(prior.lead), families.rules.precedes
        effort = (STEPS // 2, SWEEPS // 2) if rough else (STEPS, SWEEPS)
        self._masks, self._log_weight = _anneal(*tables, self._stream, *effort)

    def log_evidence(self) -> float:
        """How likely the prior made the data and the rules, but for a factor that all share."""
        size = len(self._sums)
        # Summed over an edge and its absence, the prior is itself a weight on pairs in an order.
        ahead = in_units(np.logaddexp(0, self._prior.odds) + self._prior.lead / 2)
        np.fill_diagonal(ahead, 0)
        total = int(ahead.sum()) // 2
        if (lead := ahead - ahead.T).any():
            nothing = np.zeros((size, 1), np.int64), np.zeros((size, size), np.int64)
            total += _anneal(*nothing, lead, np.zeros((size, size), bool), self._stream, STEPS, 0)[
                1
            ]
        return (self._log_weight - total) / UNIT

    def edges(self) -> Floats:
        """The probability of each edge."""
        found = np.zeros((len(self._sums), self._families.width), dtype=np.int64)
        chains.count_parents(self._masks, self._sums, found)
        chances = self._families.rules.required.astype(float)
        for child, parents in enumerate(self._families.parents):
            chances[parents, child] = found[child, : len(parents)] / (WHOLE * len(self._masks))
        return chances

    def dags(self, count: int) -> Iterator[list[tuple[int, int]]]:
        """DAGs drawn from the posterior, as (cause, effect) pairs."""
        masks = self._masks[np.arange(count) * len(self._masks) // max(count, 1)]
        chains.draw_parents(masks, self._weights, self._stream)
        bits, required = self._families.bits.T, self._families.rules.required
        for chosen in masks:
            causes, effects = np.nonzero((bits & chosen > 0) | required)
            yield list(zip(causes.tolist(), effects.tolist(), strict=True))


def _anneal(
    sums: Units,
    bits: Units,
    lead: Units,
    precedes: Pattern,
    stream: Stream,
    steps: int,
    sweeps: int,
) -> tuple[Units, int]:
    """Each chain's masks in `sweeps` sweeps, and the log of the mean weight of all orders."""
    size = len(sums)
    count = min(CHAINS, max(FEWEST_CHAINS, _VARIABLES_IN_ALL_CHAINS // size))
    links = np.stack([bits, bits.T, lead, precedes * 1 - precedes.T], axis=-1, dtype=np.int32)
    order = np.argsort(precedes.sum(axis=0), kind="stable")
    place = np.argsort(order)
    earlier = place < place[:, None]
    allowed = (bits * earlier).sum(axis=1)
    score = sums[np.arange(size), allowed].sum() - lead[earlier].sum() // 2
    state = np.tile(order, (count, 1)), np.tile(allowed, (count, 1)), np.full(count, score)
    links, sharpness, log_weight = np.ascontiguousarray(links), 0.0, 0
    for step in range(1, steps + 1):
        chains.sweep(*state, sums, links, sharpness, stream)
        rise = step**3 / steps**3 - sharpness
        log_weight += chains.resample(*state, rise, stream) - round(UNIT * math.log(count))
        sharpness += rise
    kept = np.zeros((sweeps, count, size), dtype=np.int64)
    for index in range(sweeps):
        chains.sweep(*state, sums, links, 1.0, stream)
        kept[index] = state[1]
    return kept.reshape(-1, size), log_weight
