"""Weigh advice against the data, and so learn how far to trust it.

Each degree of trust in the adviser is a prior on graphs, and one ignores the adviser. Graphs
are sampled under each prior, and a prior counts as far as it made the data likely.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.editions.sampler.families import FamilyTables
from harness.editions.sampler.order_sample import GraphPrior, OrderSample
from harness.learning.arrays import Floats, Integers

_REFITS = 2
_DAGS = 480


@dataclass(frozen=True, eq=False)
class PairKinds:
    """Pairs of one kind are joined at one rate, which is learned from the data."""

    kind: Integers
    expected: Floats
    """Each kind's rate before the data are seen."""
    firmness: Floats
    """How many pairs that expectation is worth."""


@dataclass(frozen=True, eq=False)
class AdvicePrior:
    chance: float
    """Before the data are seen."""
    pairs: PairKinds
    arrows: Floats
    """If i and j are joined, the chance of i -> j less that of j -> i."""
    lead: Floats
    """What an order gains by putting i before j, whether or not they are joined."""

    @property
    def heeds_order(self) -> bool:
        return bool(self.arrows.any() or self.lead.any())

    @property
    def heeds_adjacency(self) -> bool:
        return len(self.pairs.expected) > 1


class Weighing:
    """The posterior over all priors. `leaning[i, j]` adds to the log-odds of i -> j in each."""

    def __init__(
        self,
        families: FamilyTables,
        priors: Sequence[AdvicePrior],
        seed: int,
        leaning: Floats | None = None,
    ) -> None:
        fitted = [_fitted(families, prior, seed, leaning) for prior in priors]
        self._samples = [sample for sample, _ in fitted]
        logs = np.array([sample.log_evidence() - cost for sample, cost in fitted])
        odds = np.exp((logs - logs.max()) * families.credence) * [each.chance for each in priors]
        self._weights = (odds / odds.sum()).round(4)
        self.order_trust = float(self._weights[[each.heeds_order for each in priors]].sum())
        """The chance that the adviser knows something of which way causes run."""
        self.adjacency_trust = float(self._weights[[s.heeds_adjacency for s in priors]].sum())
        """The chance that it knows something of which pairs are joined."""

    def edges(self) -> Floats:
        """The probability of each edge."""
        each = zip(self._weights, self._samples, strict=True)
        return np.sum([w * sample.edges() for w, sample in each], axis=0) / self._weights.sum()

    def dags(self) -> Iterator[list[tuple[int, int]]]:
        """DAGs drawn from the posterior."""
        for weight, sample in zip(self._weights, self._samples, strict=True):
            yield from sample.dags(round(weight * _DAGS))


def _fitted(
    families: FamilyTables, prior: AdvicePrior, seed: int, leaning: Floats | None
) -> tuple[OrderSample, float]:
    """A sample at the rates that fit the data, and what that fitting costs in log-evidence."""
    rules, kinds = families.rules, prior.pairs
    free = (rules.allowed | rules.allowed.T) & ~(rules.required | rules.required.T)
    expected, firmness = kinds.expected, kinds.firmness
    pairs = np.bincount(kinds.kind[free], minlength=len(expected)) / 2
    tilt = np.log1p(prior.arrows) + (0 if leaning is None else leaning)

    def sampled(rates: Floats, rough: bool) -> OrderSample:
        odds = np.log(rates / (1 - rates))[kinds.kind] + tilt
        return OrderSample(families, GraphPrior(odds, prior.lead), seed, rough=rough)

    rates = expected
    for _ in range(_REFITS):
        chances = sampled(rates, rough=True).edges()
        joined = np.bincount(kinds.kind[free], chances[free], len(expected))
        rates = (joined + expected * firmness) / (pairs + firmness)
    # Laplace's approximation: the prior's fall from its peak, and the narrowing of its width.
    moved = expected * np.log(expected / rates)
    moved += (1 - expected) * np.log((1 - expected) / (1 - rates))
    cost = firmness * moved + np.log1p(pairs / firmness / 2) / 2
    return sampled(rates, rough=False), float(cost.sum())
