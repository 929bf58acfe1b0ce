"""Look on half of the rows for the people whom S affects the most, and measure on the others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.audit.estimators.comparison import Adjuster, Comparison
from harness.audit.estimators.design import Flags, Floats
from harness.audit.estimators.measured import Measured
from harness.audit.sample.rows import Sample

FEWEST_ROWS = 10
_CUTS, _FINE_CUTS = (0.1, 0.25, 0.5, 0.75, 0.9), tuple(np.arange(1, 20) / 20)
_MOST_STATES, _MOST_CONDITIONS = 100, 150
_WORTH_A_CONDITION = 0.3
"""By how much one more condition must raise the z statistic."""
_CHUNK_ROWS = 2**15


@dataclass(frozen=True)
class Condition:
    words: str
    holds: Flags


@dataclass(frozen=True)
class Subgroup:
    words: str
    measured: Measured
    rows: int


def worst_subgroups(adjuster: Adjuster, direct: Comparison) -> Iterator[Subgroup]:
    """One from each half: those among whom the direct effect departs furthest from its average."""
    sample = adjuster.sample
    conditions = [c for name in sample.covariates for c in _conditions(sample, name, direct, _CUTS)]
    for words, chosen, half in _search(adjuster, direct, conditions, direct.loadings):
        part = direct.among(chosen & half)
        used = part.lever[part.weights > 0]
        sides = (used == 1, used == 0) if sample.groups else (used > 0, used <= 0)
        if min(side.sum() for side in sides) >= FEWEST_ROWS:
            rows = direct.lever @ chosen if sample.groups else chosen.sum()
            yield Subgroup(words, part.measure(), int(rows))


def worst_bends(adjuster: Adjuster, slope: Comparison) -> Iterator[Subgroup]:
    """One from each half: the range of a quantity S in which Y is furthest from a straight line."""
    sample = adjuster.sample
    conditions = list(_conditions(sample, sample.roles.protected, slope, _FINE_CUTS))
    for words, chosen, half in _search(adjuster, slope, conditions, slope.weights):
        if min((chosen & half).sum(), (~chosen & half).sum()) >= FEWEST_ROWS:
            step = Comparison(slope.rows, chosen.astype(float), slope.weights, slope.errors())
            yield Subgroup(words, step.among(half).measure(), int(chosen.sum()))


def _search(
    adjuster: Adjuster, comparison: Comparison, conditions: Sequence[Condition], loadings: Floats
) -> Iterator[tuple[str, Flags, Flags]]:
    """The words for a subgroup, its members, and the rows that had no part in choosing it."""
    errors = comparison.errors()
    if not conditions or not errors.any() or not loadings.any():
        return
    loadings = loadings / np.abs(loadings).max()
    # Half of each variance is the pooled one, so that a few rows which agree prove little.
    scores, variances = loadings * errors, loadings**2 * (errors**2 + np.mean(errors**2)) / 2
    holds = np.array([condition.holds for condition in conditions])
    first = adjuster.halves[comparison.rows] == 0
    for seen in (first, ~first):
        best = sorted(_best(holds[:, seen], scores[seen], variances[seen]))
        yield " and ".join(conditions[i].words for i in best), holds[best].all(axis=0), ~seen


def _best(holds: Flags, scores: Floats, variances: Floats) -> list[int]:
    """Every pair of conditions is tried, since neither may show alone; then a third is added."""

    def sizes(among: Flags | slice) -> Floats:
        sums = np.array([[scores[among] @ h, variances[among] @ h] for h in holds[:, among]])
        return _z(*sums.T)

    alone = sizes(slice(None))
    kept = np.argsort(-alone, kind="stable")[:_MOST_CONDITIONS]
    sums = np.zeros((2, len(kept), len(kept)))
    for start in range(0, len(scores), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        block = holds[kept, rows].astype(np.float32)
        sums += [block * each[rows].astype(np.float32) @ block.T for each in (scores, variances)]
    paired = _z(*sums)
    if paired.max() < alone.max() + _WORTH_A_CONDITION:
        return [int(kept[0])]
    best = [int(kept[i]) for i in np.unravel_index(paired.argmax(), paired.shape)]
    third = sizes(holds[best].all(axis=0))
    return best + [int(third.argmax())] * bool(third.max() > paired.max() + _WORTH_A_CONDITION)


def _z(score: Floats, variance: Floats) -> Floats:
    return np.abs(score) / np.sqrt(np.maximum(variance, 1e-30))


def _conditions(
    sample: Sample, name: str, comparison: Comparison, shares: Sequence[float]
) -> Iterator[Condition]:
    values = sample.values[name][comparison.rows]
    if (blank := np.isnan(values)).any():
        yield Condition(f"{name} is blank", blank)
    distinct, counts = np.unique(values[~blank], return_counts=True)
    states = sample.levels.get(name)
    if states or len(distinct) <= _MOST_STATES:
        for index in np.argsort(-counts, kind="stable")[:_MOST_STATES]:
            if counts[index] >= 4 * FEWEST_ROWS:
                state = states[int(distinct[index])] if states else f"{distinct[index]:.15g}"
                yield Condition(f"{name} is {state}", values == distinct[index])
    if not states and len(distinct) > 2:
        for share, exact in zip(shares, np.quantile(values[~blank], shares), strict=True):
            cut = round_cut(exact, values[~blank])
            if share <= 0.5 or len(shares) > len(_CUTS):
                yield Condition(f"{name} is at most {cut:.15g}", values <= cut)
            if share >= 0.5 or len(shares) > len(_CUTS):
                yield Condition(f"{name} is above {cut:.15g}", values > cut)


def round_cut(cut: float, values: Floats) -> float:
    """To a hundredth of the values' spread, so that it reads well."""
    spread = np.subtract(*np.quantile(values[:: len(values) // 1000 + 1], [0.9, 0.1]))
    return round(float(cut), 2 - int(np.floor(np.log10(spread)))) + 0.0 if spread > 0 else cut
