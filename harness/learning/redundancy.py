"""Columns that say nothing new, and would break a test or draw false edges."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from harness.learning.arrays import NO_VARIANCE, Floats, constant_columns, correlation

# Well above NO_VARIANCE, so that what passes here is safely invertible.
_DETERMINED = 100 * NO_VARIANCE


def redundant_columns(
    data: Floats,
    order: Sequence[int],
    categorical: Collection[int],
    *,
    combinations: bool,
    mixed: bool = False,
) -> dict[int, tuple[int, ...]]:
    """Each redundant column, with the columns before it in `order` that determine it.

    A constant has none. A copy, in other units or (if `categorical`) under other labels, has one.
    With `combinations`, a weighted sum of several columns counts too. In a `mixed` table
    a column of numbers can be a category under other labels, and state codes enter no sum.
    """
    constant, related = constant_columns(data), correlation(data)
    alike = 1 - related**2 < _DETERMINED
    redundant: dict[int, tuple[int, ...]] = {}
    partitions: dict[bytes, int] = {}
    kept: list[int] = []
    labels = set(categorical)
    if mixed:
        states = {len(np.unique(data[:, column])) for column in categorical}
        labels |= {c for c in order if states and len(np.unique(data[:, c])) in states}
        grouped = {_partition(data[:, column]) for column in categorical}
        labels = {column for column in labels if _partition(data[:, column]) in grouped}
    for column in order:
        if constant[column]:
            redundant[column] = ()
        elif copied := [k for k in np.flatnonzero(alike[column]).tolist() if k in kept]:
            redundant[column] = (min(copied, key=kept.index),)
        elif (
            column in labels
            and (first := partitions.setdefault(_partition(data[:, column]), column)) != column
        ):
            redundant[column] = (first,)
        else:
            kept.append(column)
    # With too few rows every column is a sum of the others, which says nothing about any.
    if combinations and len(data) > len(kept) + 1:
        if mixed:
            kept = [c for c in kept if c not in categorical or len(np.unique(data[:, c])) == 2]
        redundant |= _weighted_sums(related, kept)
    return dict(sorted(redundant.items()))


def _partition(column: Floats) -> bytes:
    """Equal for two columns that group the rows alike."""
    _, first_rows, codes = np.unique(column, return_index=True, return_inverse=True)
    return first_rows[codes].tobytes()


def _weighted_sums(related: Floats, columns: list[int]) -> dict[int, tuple[int, ...]]:
    sums = {}
    basis: list[int] = []
    left = related.copy()
    for column in columns:
        if left[column, column] < _DETERMINED:
            weights = np.linalg.solve(related[np.ix_(basis, basis)], related[basis, column])
            sums[column] = tuple(np.array(basis)[np.abs(weights) > 1e-4].tolist())
        else:
            left -= np.outer(left[column], left[column] / left[column, column])
            basis.append(column)
    return sums
