"""Groups with equal means may still differ in who reaches the top, or the bottom."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.audit.checks.subgroups import round_cut
from harness.audit.estimators.comparison import Adjuster, Comparison
from harness.audit.estimators.design import Flags
from harness.audit.estimators.measured import Measured
from harness.audit.sample.rows import Sample

_SHARES = (0.1, 0.5, 0.9)
_BINS, _ROWS_A_BIN = 40, 50


@dataclass(frozen=True)
class Tail:
    words: str
    inside: Flags

    @property
    def deviation(self) -> float:
        return float(self.inside.std())


def tails(sample: Sample) -> list[Tail]:
    """All but the bottom tenth, the top half, and the top tenth, as nearly as ties allow."""
    if sample.binary:
        return []
    outcome, name, ranks = sample.outcome, sample.roles.outcome, sample.table.ranks
    below_top = outcome[outcome < outcome.max()].max()
    found: dict[int, Tail] = {}
    for exact in np.quantile(outcome, _SHARES, method="lower"):
        cut = min(round_cut(exact, outcome), below_top)
        above, value = outcome > cut, ranks[int(cut) - 1] if ranks else f"{cut:.15g}"
        if not above.all():
            found.setdefault(int(above.sum()), Tail(f"{name} is above {value}", above))
    return list(found.values())


def tail_gaps(adjuster: Adjuster, whole: Comparison, ends: list[Tail]) -> Iterator[Measured]:
    """For each tail, the gap in the chance to be in it, in standard deviations of being in it."""
    expected = adjuster.outcome[whole.rows] - whole.residual
    count = min(max(len(expected) // _ROWS_A_BIN, 1), _BINS)
    bins = np.searchsorted(np.quantile(expected, np.arange(1, count) / count), expected)
    sizes = np.maximum(np.bincount(bins, whole.weights), 1e-12)
    for tail in ends:
        inside = tail.inside[whole.rows] / tail.deviation
        yield whole.measure(inside - (np.bincount(bins, whole.weights * inside) / sizes)[bins])
