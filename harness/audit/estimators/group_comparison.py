"""Compare people who differ in S and are alike in some other columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from harness.audit.estimators.additive import Basis, terms
from harness.audit.estimators.cross_fit import FOLDS, CrossFit, calibrated
from harness.audit.estimators.design import Flags, Floats, Ints
from harness.audit.estimators.intervals import Z95, Spread, spread_of_sum
from harness.audit.estimators.measured import Measured
from harness.audit.roles import Pair
from harness.audit.sample.rows import Sample

MOST_UNMATCHED = 0.05
"""An effect is not identified if a larger share of the group has nobody to be compared with."""
NONE_MATCHED = 0.95
_HEAVIEST_ODDS, _NO_MATCH_ODDS, _FEWEST_UNMATCHED = 10, 50, 10
_LEAST_FREE_VARIANCE = 0.002
_FEWEST_ROWS_BOOSTED = 150
_REFERENCES_A_ROW, _FEWEST_REFERENCES = 10, 30_000


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """The weighted slope of `residual` on `lever`, which for two groups is a gap between means."""

    rows: Ints
    lever: Floats
    """1 in the group and 0 in the other or, for a quantity, what the columns leave of S."""
    weights: Floats
    residual: Floats
    """The standardised outcome, less what is expected of someone like that in the other group."""
    unmatched: float = 0.0
    """The share of the group that has no like in the other."""
    whole: bool = True
    """False if the groups overlap so little that the people in the overlap weigh the most."""
    wobble: Floats | float = 0.0
    """By how much each row's expected outcome differs under another fold's model."""

    @cached_property
    def loadings(self) -> Floats:
        """The estimate is the sum of these times the residuals. All are 0 with no contrast."""
        centred = self._centred(self.lever)
        size = self.weights @ centred**2
        return self.weights * centred / size if size > 1e-12 * len(centred) else 0 * centred

    def errors(self, values: Floats | None = None) -> Floats:
        values = self.residual if values is None else values
        return self._centred(values) - (self.loadings @ values) * self._centred(self.lever)

    def spread(self, values: Floats | None = None) -> Spread:
        used = self.weights > 0
        errors = self.errors(values)
        # The folds' models share their rows, so their noise counts twice; a residual holds it once.
        errors = np.hypot(errors, self.wobble) if values is None else errors
        return spread_of_sum(self.loadings[used], errors[used])

    def measure(self, values: Floats | None = None) -> Measured:
        """The contrast in the outcome, or in other `values` of these rows."""
        estimate = float(self.loadings @ (self.residual if values is None else values))
        if self.unmatched >= NONE_MATCHED or not self.loadings.any():
            return Measured.unbounded(estimate)
        return Measured.of(estimate, self.spread(values))

    def among(self, chosen: Flags) -> GroupComparison:
        return replace(
            self,
            rows=self.rows[chosen],
            lever=self.lever[chosen],
            weights=self.weights[chosen],
            residual=self.residual[chosen],
            wobble=np.broadcast_to(self.wobble, len(chosen))[chosen],
        )

    def less(self, other: GroupComparison) -> Measured:
        """The difference of two estimates that share their rows."""
        first, second = self.measure(), other.measure()
        estimate = first.estimate - second.estimate
        if np.isinf([first.error, second.error]).any():
            return Measured.unbounded(estimate)
        influence = np.zeros(max(self.rows.max(), other.rows.max()) + 1)
        influence[self.rows] = self.loadings * self.errors()
        influence[other.rows] -= other.loadings * other.errors()
        error, spread = float(np.linalg.norm(influence)), other.spread()
        margin = error * (spread.margin / spread.error if spread.error else Z95)
        unexplained = error * len(self.rows) ** 0.5
        return Measured.of(estimate, Spread(error, spread.freedom, margin, unexplained))

    def _centred(self, values: Floats) -> Floats:
        return values - self.weights @ values / (self.weights.sum() or 1.0)


class Adjuster:
    """Makes comparisons. One model of the outcome serves all groups, and every check."""

    def __init__(self, sample: Sample, *, boosted: bool, seed: int = 0) -> None:
        self.sample, self._boosted = sample, boosted
        protected = sample.roles.protected
        columns = {name: sample.values[name] for name in (protected, *sample.covariates)}
        self._terms = terms(columns, sample.levels, protected)
        self.outcome = (sample.outcome - sample.outcome.mean()) / sample.scale
        self._luck = np.random.RandomState(seed).permutation(sample.rows)
        # Dealing the rows out group by group gives each fold its share of a small group.
        dealt = np.empty(sample.rows, dtype=np.intp)
        dealt[np.lexsort((self._luck, sample.bands[0]))] = np.arange(sample.rows)
        self.folds, self.halves = dealt % FOLDS, dealt % 2
        self._models: dict[tuple[str, ...], CrossFit] = {}
        self._comparisons: dict[tuple[Pair, tuple[str, ...]], GroupComparison] = {}

    def basis(self, names: Sequence[str]) -> Basis:
        return Basis({name: self._terms[name] for name in names})

    def values(self, names: Sequence[str], rows: Ints | slice = slice(None)) -> Floats:
        return np.array([self.sample.values[name][rows] for name in names])

    def outcome_model(self, alike: Sequence[str]) -> CrossFit:
        """Of Y given these columns and, if S has groups, given S too, which then comes first."""
        sample, protected = self.sample, self.sample.roles.protected
        names = (protected, *alike) if sample.groups else tuple(alike)
        if names not in self._models:
            self._models[names] = CrossFit(
                *(self.basis(names), self.values(names), self.outcome, sample.weights, self.folds),
                boosted=self._boosted,
                apart=protected,
            )
        return self._models[names]

    def compare(self, pair: Pair, alike: Sequence[str] = ()) -> GroupComparison:
        names = tuple(name for name in self.sample.covariates if name in alike)
        if (pair, names) not in self._comparisons:
            make = self._between_groups if self.sample.groups else self._along_a_quantity
            self._comparisons[pair, names] = make(pair, names)
        return self._comparisons[pair, names]

    def _along_a_quantity(self, _: Pair, names: tuple[str, ...]) -> GroupComparison:
        sample, rows = self.sample, np.arange(self.sample.rows)
        lever = (sample.protected - sample.protected.mean()) / sample.step
        if not names:
            return GroupComparison(rows, lever, sample.weights, self.outcome)
        values = self.values(names)
        model = CrossFit(
            self.basis(names), values, lever, sample.weights, self.folds, boosted=self._boosted
        )
        lever = lever - model.score(values, self.folds)
        residual, wobble = self._residual(names, values, rows)
        unmatched = float(np.median(lever**2) < _LEAST_FREE_VARIANCE / 2)
        return GroupComparison(rows, lever, sample.weights, residual, unmatched, wobble=wobble)

    def _between_groups(self, pair: Pair, names: tuple[str, ...]) -> GroupComparison:
        sample = self.sample
        inside, other = map(sample.members, pair)
        if names:  # A vast reference adds little to a small group's precision, and costs much.
            enough = max(_REFERENCES_A_ROW * inside.sum(), _FEWEST_REFERENCES)
            other &= self._luck < sample.rows * enough / other.sum()
        rows = np.flatnonzero(inside | other)
        lever, weights = inside[rows].astype(float), sample.weights[rows]
        if not names:
            return GroupComparison(rows, lever, weights, self.outcome[rows])
        values, folds = self.values([sample.roles.protected, *names], rows), self.folds[rows]
        values[0] = sample.code(pair.versus)
        residual, wobble = self._residual(names, values, rows)
        boosted = self._boosted and sample.size(pair) >= _FEWEST_ROWS_BOOSTED
        model = CrossFit(
            self.basis(names), values[1:], lever, weights, folds, boosted=boosted, chance=True
        )
        chance = calibrated(model.score(values[1:], folds), lever, weights)
        balance, unmatched, whole = _balancing(chance, lever, weights)
        return GroupComparison(rows, lever, weights * balance, residual, unmatched, whole, wobble)

    def _residual(self, names: Sequence[str], values: Floats, rows: Ints) -> tuple[Floats, Floats]:
        model, folds = self.outcome_model(names), self.folds[rows]
        expected = model.predict(values, folds)
        wobble = expected - model.predict(values, (folds + 1) % FOLDS)
        # A fold's own level, which the term of S sets, is no part of any contrast.
        levels = np.bincount(folds, wobble) / np.maximum(np.bincount(folds), 1)
        return self.outcome[rows] - expected, wobble - levels[folds]


def _balancing(chance: Floats, lever: Floats, weights: Floats) -> tuple[Floats, float, bool]:
    """Weights that make the other group resemble this one, given each row's `chance` to be in it.

    None is a division by a tiny chance: where a few rows would stand for many, both sides count
    for less.
    """
    own = weights * lever
    usual = max(own.sum() / (weights - own).sum(), 1.0)
    odds = chance / np.maximum(1 - chance, 1e-9)
    alone = odds > _NO_MATCH_ODDS * usual
    unmatched = float(own @ alone / own.sum())
    if lever @ alone < _FEWEST_UNMATCHED and unmatched < NONE_MATCHED:
        unmatched = 0.0
    kept = np.minimum(_HEAVIEST_ODDS * usual / np.maximum(odds, 1e-9), 1.0)
    if whole := bool(own @ kept >= (1 - MOST_UNMATCHED) * own.sum()):
        return np.where(lever, kept, kept * odds), unmatched, whole
    if unmatched >= NONE_MATCHED:
        return np.ones(len(lever)), unmatched, whole
    return np.where(lever, 1 - chance, chance), unmatched, whole
