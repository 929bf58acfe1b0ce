"""Means over repeats, and whether two of them can be told apart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev

from scipy.special import stdtrit

from harness.report.table import shown


def mean(values: Iterable[float | None]) -> float | None:
    """Of the values that are defined."""
    present = [float(value) for value in values if value is not None]
    return fmean(present) if present else None


def margin(values: Sequence[float]) -> float:
    """Half of Student's 95% interval for the mean."""
    if len(values) < 2:
        return math.inf
    return float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))


def with_interval(values: Iterable[float | None], decimals: int = 2) -> str:
    present = [value for value in values if value is not None]
    spread = f" ± {shown(margin(present), decimals)}" if len(present) > 1 else ""
    return shown(mean(present), decimals) + spread


def told_apart(first: Sequence[float], second: Sequence[float]) -> bool:
    """A paired t-test at 5%, on the same repeats."""
    gaps = [a - b for a, b in zip(first, second, strict=True)]
    return abs(fmean(gaps)) > margin(gaps) + 1e-9


def rank_agreement(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Kendall's tau-b: 1 for the same order, 0 for no relation."""
    from scipy.stats import kendalltau

    if min(len(set(first)), len(set(second))) < 2:
        return None
    return float(kendalltau(first, second).statistic)
