"""Means over repeats, and whether two of them can be told apart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from scipy.special import stdtr, stdtrit

from harness.report.table import shown

LEVEL = 0.05
_ROUNDING = 1e-9


def mean(values: Iterable[float | None]) -> float | None:
    """Of the values that are defined."""
    present = [float(value) for value in values if value is not None]
    return fmean(present) if present else None


def margin(values: Sequence[float]) -> float:
    """Half of Student's 95% interval for the mean."""
    if len(values) < 2:
        return math.inf
    return float(stdtrit(len(values) - 1, 1 - LEVEL / 2)) * _standard_error(values)


def _standard_error(values: Sequence[float]) -> float:
    centre, count = fmean(values), len(values)
    return math.sqrt(math.fsum((value - centre) ** 2 for value in values) / (count - 1) / count)


def with_interval(values: Iterable[float | None], decimals: int = 2) -> str:
    present = [value for value in values if value is not None]
    spread = f" ± {shown(margin(present), decimals)}" if len(present) > 1 else ""
    return shown(mean(present), decimals) + spread


@dataclass(frozen=True)
class Paired:
    """Two means on the same repeats, and a paired t-test of the first minus the second."""

    first: float
    second: float
    repeats: int
    margin: float | None
    p: float | None
    """None with one repeat, or where the gap never varies, so that there is nothing to test."""
    p_corrected: float | None = None

    @classmethod
    def of(cls, first: Sequence[float], second: Sequence[float]) -> Paired:
        gaps = [a - b for a, b in zip(first, second, strict=True)]
        if len(gaps) < 2:
            return cls(fmean(first), fmean(second), len(gaps), None, None)
        gap, error = abs(fmean(gaps)), _standard_error(gaps)
        p = None if gap > _ROUNDING else 1.0
        if error > _ROUNDING:
            p = 2 * float(stdtr(len(gaps) - 1, -gap / error))
        return cls(fmean(first), fmean(second), len(gaps), margin(gaps), p, p)

    @property
    def difference(self) -> float:
        return round(self.first - self.second, 9) + 0.0

    @property
    def significant(self) -> bool:
        return self.p_corrected is not None and self.p_corrected < LEVEL

    def gap(self) -> str:
        """The signed difference with its interval. A small one gets a further digit."""
        decimals = 3 if 0 < abs(self.difference) < 0.01 else 2
        spread = "" if self.margin is None else f" ± {shown(self.margin, decimals)}"
        return f"{'+' * (self.difference > 0)}{shown(self.difference, decimals)}{spread}"


def corrected(tests: Sequence[Paired]) -> list[Paired]:
    """The same tests, with Holm's correction for how many of them have a p-value."""
    ordered = sorted((test.p, place) for place, test in enumerate(tests) if test.p is not None)
    found, largest = list(tests), 0.0
    for done, (p, place) in enumerate(ordered):
        largest = max(largest, min(1.0, p * (len(ordered) - done)))
        found[place] = replace(tests[place], p_corrected=largest)
    return found


def p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else shown(p)


def rank_agreement(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Kendall's tau-b: 1 for the same order, 0 for no relation."""
    from scipy.stats import kendalltau

    if min(len(set(first)), len(set(second))) < 2:
        return None
    return float(kendalltau(first, second, method="asymptotic" if first[2:] else "auto").statistic)
