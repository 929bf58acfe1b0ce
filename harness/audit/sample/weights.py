"""A column of weights: survey weights, or the counts of a table that has one row for each kind."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from harness.audit.estimators.design import Floats, Ints
from harness.audit.result import WeightKind
from harness.data.tables.limits import MOST_ROWS
from harness.errors import InputError

_FEWEST_CELLS_FILLED = 0.1
_MOST_ROWS_UNFOLDED = MOST_ROWS // 5


def checked_weights(values: Floats | None, name: str, kind: WeightKind | None) -> Floats:
    if values is None or np.isnan(values).any() or values.min() < 0 or not values.any():
        raise InputError(
            f"The weights in {name} must be numbers from 0 up, with none blank and not all 0; "
            "correct them, or name another column."
        )
    if kind == "counts" and not _whole(values):
        raise InputError(f'{name} holds fractions, so it is no count; give `weights_are="survey"`.')
    return values


def looks_like_counts(column: Floats, others: Mapping[str, Floats]) -> bool:
    """Whether the other columns are a cross-table, which lists each of its cells only once."""
    if not _whole(column) or column.min() < 0 or column.max() <= 1:
        return False
    cell, cells = np.zeros(len(column), dtype=np.int64), 1
    for values in others.values():
        distinct, codes = np.unique(values, return_inverse=True)
        cell, cells = cell * len(distinct) + codes, cells * len(distinct)
        if 2 * len(distinct) > len(column) or _FEWEST_CELLS_FILLED * cells > len(column):
            return False
    return len(np.unique(cell)) == len(column)


def unfolded(counts: Floats) -> tuple[Ints, Floats | None]:
    """The row of each person. Past a million, a row stands for several, by a weight."""
    shrink = math.ceil(counts.sum() / _MOST_ROWS_UNFOLDED)
    copies = np.ceil(counts / shrink).astype(np.intp)
    rows = np.repeat(np.arange(len(counts)), copies)
    return rows, None if shrink == 1 else counts[rows] / copies[rows]


def _whole(values: Floats) -> bool:
    return bool((values == values.round()).all())
