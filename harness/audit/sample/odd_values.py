"""Codes such as 9999, stray values and long tails, none of which may widen the tolerance."""

from __future__ import annotations

import re

import numpy as np

from harness.audit.estimators.design import Flags, Floats

_CODE = re.compile(r"-?9+|-?9{2,}[78]|-?9{2,}\.9+")
_STRAY_GAP, _MOST_STRAY_SHARE = 5, 0.01
_FENCE, _SWOLLEN = 3, 0.9
_MOST_NAMED = 3
_FEWEST_CODES, _MOST_CODES = 12, 1_000


def missing_codes(values: Floats) -> Flags:
    """The cells that hold a run of nines, far from all the others."""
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
    return _spike_of_nines(values, distinct)


def _spike_of_nines(values: Floats, distinct: Floats) -> Flags:
    """A top value of 999 or more that is an outlier, and far commoner than the one below it."""
    if len(distinct) > 2 and distinct[-1] >= 999 and _CODE.fullmatch(f"{distinct[-1]:.15g}"):
        top, (low, high) = (
            values == distinct[-1],
            np.quantile(values[values < distinct[-1]], [0.25, 0.75]),
        )
        if top.sum() >= 10 * (values == distinct[-2]).sum() and distinct[-1] > high + _FENCE * (
            high - low
        ):
            return top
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


def jumps_about(column: Floats, other: Floats) -> bool:
    """Whether a column's whole numbers are codes: `other` is far from smooth along them."""
    known = ~np.isnan(column + other)
    distinct, codes, counts = np.unique(column[known], return_inverse=True, return_counts=True)
    if not _FEWEST_CODES <= len(distinct) <= min(_MOST_CODES, known.sum() / 4):
        return False
    if (distinct != distinct.round()).any():
        return False
    bends = np.diff(np.bincount(codes, other[known]) / counts, 2)
    by_luck = other[known].var() * np.convolve(1 / counts, [1, 4, 1], "valid")
    # Most bends must be large. The median of a squared normal is 0.455.
    return bool(np.median(bends**2 - 0.455 * (1.5 + 20 / len(bends) ** 0.5) * by_luck) > 0)


def deviation(values: Floats, weights: Floats) -> float:
    size = np.abs(values).max() or 1.0  # Dividing first keeps the squares finite.
    centred = values / size - np.average(values / size, weights=weights)
    return float(size * np.sqrt(np.average(centred**2, weights=weights)))


def steady_deviation(values: Floats, weights: Floats) -> tuple[float, Flags]:
    """The standard deviation and, if outliers swell it, those, which are first pulled in.

    An outlier lies beyond Tukey's far fences. A value that over a third of the rows share, such as
    no pay, is no outlier and has no say in the fences.
    """
    distinct, counts = np.unique(values, return_counts=True)
    usual = distinct[counts.argmax()]
    shared = len(distinct) > 1 and 3 * counts.max() > len(values)
    low, high = np.quantile(values[values != usual] if shared else values, [0.25, 0.75])
    if shared:
        low, high = min(low, usual), max(high, usual)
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


def round_cut(cut: float, values: Floats) -> float:
    """To a hundredth of the values' spread, so that it reads well."""
    spread = np.subtract(*np.quantile(values[:: len(values) // 1000 + 1], [0.9, 0.1]))
    return round(float(cut), 2 - int(np.floor(np.log10(spread)))) + 0.0 if spread > 0 else cut
