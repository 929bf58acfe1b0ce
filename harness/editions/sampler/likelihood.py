"""The marginal likelihood of a variable under every subset of some parents, all at once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from harness.learning.arrays import Floats
from harness.learning.indicators import indicators

_PRIOR_FREEDOM, _PRIOR_SCALE = 3, 2.0
CREDENCE = 1.5
_MANY_STATES = 10


class Likelihood(Protocol):
    """Scores that are equal for DAGs which no data can tell apart. A constant column scores 0."""

    faint: float
    """The chance that an edge is too weak to show. It limits what the data can say against one."""
    credence: float
    """How far to believe the data when they favour one prior over another, as a power."""
    is_cheap: bool
    """Whether it can afford the subsets of a longer list of parents."""

    def subsets(self, child: int, given: Sequence[int], optional: Sequence[int]) -> Floats:
        """With the parents `given`, and each subset of `optional`. Bit k is `optional[k]`."""

    def gains(self, child: int, given: Sequence[int]) -> Floats:
        """Roughly what each variable would add as one more parent."""


class LinearLikelihood:
    """BGe (Geiger and Heckerman, 2002). A category is read as one 0/1 column a state."""

    faint = 0.0

    def __init__(self, data: Floats, categorical: Sequence[bool]) -> None:
        table, varies = indicators(data, categorical), np.ptp(data, axis=0) > 0
        self._starts, self._freedom = table.starts, len(data) - 1
        self._columns = [
            list(range(*ends)) if varying else []
            for ends, varying in zip(pairwise(table.starts.tolist()), varies, strict=True)
        ]
        self.is_cheap = max(map(len, self._columns)) <= _MANY_STATES
        # A prior that expects much noise would drown a column that the others nearly determine.
        left = _unexplained(table.related, len(data))
        units = np.sqrt(_PRIOR_SCALE * np.sqrt(left))
        self._scale = table.related * self._freedom / np.outer(units, units) + np.eye(len(units))
        # Among such columns, sparse wrong graphs fit too well, and would put good advice to shame.
        self.credence = CREDENCE * math.exp(np.log(left).mean() / 2)
        before = (_PRIOR_FREEDOM + 1 + np.arange(len(units) + 1)) / 2
        self._slopes = before + self._freedom / 2
        self._constants = np.array(
            [math.lgamma(a) - math.lgamma(b) for a, b in zip(self._slopes, before, strict=True)]
        )

    def subsets(self, child: int, given: Sequence[int], optional: Sequence[int]) -> Floats:
        columns = [c for variable in (*given, *optional, child) for c in self._columns[variable]]
        # For each subset so far: the scale of the columns to come, given its own columns.
        scales = self._scale[np.ix_(columns, columns)][:, :, None]
        spreads, counts = np.zeros(1), np.zeros(1, dtype=int)
        for place, parent in enumerate((*given, *optional)):
            width = len(self._columns[parent])
            without = scales[width:, width:], spreads, counts
            for _ in range(width):
                spreads, counts, scales = spreads + np.log(scales[0, 0]), counts + 1, _rest(scales)
            if place >= len(given):
                pairs = zip(without, (scales, spreads, counts), strict=True)
                scales, spreads, counts = (np.concatenate(pair, axis=-1) for pair in pairs)
        fits = np.zeros(len(counts))
        for _ in self._columns[child]:
            left = np.log(scales[0, 0])
            fits += self._constants[counts] - self._slopes[counts] * left - spreads / 2
            spreads, counts, scales = spreads + left, counts + 1, _rest(scales)
        return fits

    def gains(self, child: int, given: Sequence[int]) -> Floats:
        known = [column for parent in given for column in self._columns[parent]]
        rows, variances = self._scale[known + self._columns[child]], self._scale.diagonal()
        for column in known:
            variances = variances - rows[0] ** 2 / rows[0, column]
            rows = rows[1:] - np.outer(rows[1:, column], rows[0] / rows[0, column])
        variances = np.maximum(variances, 1)
        explained = rows**2 / np.outer(variances[self._columns[child]], variances)
        each = -self._freedom * np.log(np.maximum(1 - explained, 1e-9)) - math.log(self._freedom)
        return np.add.reduceat(each.sum(axis=0), self._starts[:-1]) / 2


def _unexplained(related: Floats, rows: int) -> Floats:
    """The share of each column's variance that the others leave. Few rows can tell of little."""
    size = len(related)
    ridge = (size / rows) ** 4 + 1e-6
    left = 1 / np.linalg.inv(related + ridge * np.eye(size)).diagonal()
    # Rounded coarsely, since LAPACK's last digits differ between processors.
    return np.exp(np.log(np.minimum(left, 1)).round(2))


def _rest(scales: Floats) -> Floats:
    """The scale of the other columns, given the first."""
    return scales[1:, 1:] - scales[1:, :1] * (scales[:1, 1:] / scales[0, 0])
