"""The marginal likelihood of a variable under every subset of some parents, all at once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from harness.learning.arrays import Floats, Integers, renumbered, state_codes
from harness.learning.compiling import compiled
from harness.learning.indicators import indicators
from harness.learning.scores import DirichletEvidence

_PRIOR_FREEDOM, _PRIOR_SCALE = 3, 2.0
_IMAGINED_ROWS, _MOST_DISCRETE_PARENTS = 8.0, 4
_CREDENCE = 1.5
_MANY_STATES = 10


class Evidence(Protocol):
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


class LinearEvidence:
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
        self.credence = _CREDENCE * math.exp(np.log(left).mean() / 2)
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


class CountEvidence:
    """BDeu, for a table of categories alone."""

    # An edge between rare states often leaves no trace in a small sample.
    faint = 0.25
    credence, is_cheap = _CREDENCE, True

    def __init__(self, data: Floats) -> None:
        self._codes, self._states = state_codes(data)
        self._screen = DirichletEvidence(data, _IMAGINED_ROWS)

    def subsets(self, child: int, given: Sequence[int], optional: Sequence[int]) -> Floats:
        rows, family = self._codes.shape[1], [*optional, child]
        groups, count = np.zeros(rows, dtype=np.intp), 1
        for parent in given:
            states = int(self._states[parent])
            groups, count = renumbered(groups * states + self._codes[parent], count * states)
        depth = _MOST_DISCRETE_PARENTS + 2
        strata = np.tile(groups, (depth, 1))
        imagined = np.full(depth, _IMAGINED_ROWS / self._states[list(given)].prod(dtype=float))
        labels = np.full(rows * self._states[family].max(), -1)
        fits = np.full(1 << len(optional), -np.inf)
        _count_subsets(self._codes[family], self._states[family], strata, imagined, labels, fits)
        return fits

    def gains(self, child: int, given: Sequence[int]) -> Floats:
        return self._screen.gains(child, tuple(sorted(given)))


@compiled
def _count_subsets(
    codes: Integers,
    states: Integers,
    strata: Integers,
    imagined: Floats,
    labels: Integers,
    fits: Floats,
) -> None:
    """The child is the last variable. Row d of `strata` groups the rows by d of the parents.

    In rising order, a subset comes after the one that lacks its lowest bit, with none of that
    one's size between them. So each subset is one split of groups that are still at hand.
    """
    rows, child = codes.shape[1], len(codes) - 1
    in_stratum, in_cell = np.empty(rows, np.int64), np.empty(rows, np.int64)
    for subset in range(len(fits)):
        depth, lowest = 0, 0
        for bit in range(child - 1, -1, -1):
            if subset >> bit & 1:
                depth, lowest = depth + 1, bit
        if depth + 2 > len(strata):
            continue
        for level in range(max(depth - 1, 0), depth + 1):
            variable, groups = child if level == depth else lowest, 0
            imagined[level + 1] = imagined[level] / states[variable]
            for row in range(rows):
                key = strata[level, row] * states[variable] + codes[variable, row]
                if labels[key] < 0:
                    labels[key], groups = groups, groups + 1
                strata[level + 1, row] = labels[key]
            for row in range(rows):
                labels[strata[level, row] * states[variable] + codes[variable, row]] = -1
                in_stratum[row] = in_cell[row] = 0
        # The likelihood is the product of each row's chance, given the rows before it.
        fit, product = 0.0, 1.0
        for row in range(rows):
            stratum, cell = strata[depth, row], strata[depth + 1, row]
            product *= (imagined[depth + 1] + in_cell[cell]) / (
                imagined[depth] + in_stratum[stratum]
            )
            in_cell[cell] += 1
            in_stratum[stratum] += 1
            if product < 1e-150:
                fit, product = fit + math.log(product), 1.0
        fits[subset] = fit + math.log(product)
