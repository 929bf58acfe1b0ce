"""Codes such as 9999, stray values and long tails, none of which may widen the tolerance."""

from __future__ import annotations

import re

import numpy as np

from harness.audit.estimators.design import Flags, Floats

_CODE = re.compile(r"-?9+|-?9{2,}[78]|-?9{2,}\.9+")
_STRAY_GAP, _MOST_STRAY_SHARE = 5, 0.01
_FENCE, _SWOLLEN = 3, 0.9
_MOST_NAMED = 3


def missing_codes(values: Floats) -> Flags:
    """The cells that hold a run of nines, further from all the others than those span."""
    distinct = np.unique(values[~np.isnan(values)])
    spelt = [v for v in (*distinct[:3], *distinct[-3:]) if _CODE.fullmatch(f"{v:.15g}")]
    # In 1 to 9 with 99 for no answer, the 9 is no code, so the smaller ones get their turn as data.
    suspects = sorted(set(spelt), key=abs)
    for first in range(len(suspects)):
        rest = np.setdiff1d(distinct, suspects[first:])
        if len(rest) > 1:
            low, high, span = rest[0], rest[-1], np.ptp(rest)
            if all(max(low - code, code - high) >= span for code in suspects[first:]):
                return np.isin(values, suspects[first:])
    return np.zeros(len(values), dtype=bool)


def strays(values: Floats) -> Flags:
    """The few cells beyond a gap that is several times the span of all the others."""
    ordered = np.sort(values[~np.isnan(values)])
    few = max(int(_MOST_STRAY_SHARE * len(ordered)), 1)
    if len(ordered) < 30 or ordered[few] == ordered[-few - 1]:
        return np.zeros(len(values), dtype=bool)

    def edge(tail: Floats, far_end: float) -> float:
        leaps = np.flatnonzero(np.abs(np.diff(tail)) > _STRAY_GAP * np.abs(tail[:-1] - far_end))
        return float(tail[leaps[0] if len(leaps) else -1])

    high = edge(ordered[-few - 1 :], ordered[few])
    return (values > high) | (values < edge(ordered[few::-1], high))


def deviation(values: Floats, weights: Floats) -> float:
    size = np.abs(values).max() or 1.0  # Dividing first keeps the squares finite.
    centred = values / size - np.average(values / size, weights=weights)
    return float(size * np.sqrt(np.average(centred**2, weights=weights)))


def steady_deviation(values: Floats, weights: Floats) -> tuple[float, Flags]:
    """The standard deviation and, if outliers swell it, those, which are first pulled in.

    An outlier lies beyond Tukey's far fences. Where most rows share one value, the fences are set
    by the distinct values.
    """
    low, high = np.quantile(values, [0.25, 0.75])
    if low == high:
        low, high = np.quantile(np.unique(values), [0.25, 0.75])
    pulled = values.clip(low - _FENCE * (high - low), high + _FENCE * (high - low))
    plain, steady = deviation(values, weights), deviation(pulled, weights)
    if 0 < steady < _SWOLLEN * plain:
        return steady, pulled != values
    return plain, np.zeros(len(values), dtype=bool)


def named(cells: Floats) -> str:
    """The most extreme of some values, and how many rows hold them all."""
    distinct = sorted(np.unique(cells), key=abs, reverse=True)
    listed = ", ".join(f"{value:.10g}" for value in distinct[:_MOST_NAMED])
    more = " and others" * (len(distinct) > _MOST_NAMED)
    return f"{listed}{more} ({len(cells):,} row{'s' * (len(cells) > 1)})"
