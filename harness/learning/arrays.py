"""Summaries of a data array that the scores, tests and searches share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Pattern = NDArray[np.bool_]

NO_VARIANCE = 1e-10
"""A share of a column's variance below which what is left is rounding error."""


def constant_columns(data: Floats) -> NDArray[np.bool_]:
    """Which columns hold one value, give or take their last digits."""
    return np.ptp(data, axis=0) <= 4 * np.spacing(np.abs(data).max(axis=0))


def standardised(data: Floats) -> Floats:
    """Columns of mean 0 and variance 1. A constant one becomes zeros."""
    data = np.asarray(data, dtype=float)
    # Dividing by the range first keeps the squares of very large or small units finite.
    spread = np.where(constant_columns(data), np.inf, np.ptp(data, axis=0))
    centred = (data - data.mean(axis=0)) / spread
    deviation = centred.std(axis=0)
    return centred / np.where(deviation > 0, deviation, 1)


def whole_numbers(data: Floats) -> Floats:
    """Standardised columns, magnified and rounded to whole numbers that sum to exactly 0.

    Their sums of products stay below 2**53 and so are exact, in whatever order BLAS takes them.
    """
    whole = np.rint(standardised(data) * 2.0 ** ((52 - len(data).bit_length()) // 2))
    excess = whole.sum(axis=0)
    return whole - np.sign(excess) * (np.arange(len(data))[:, None] < np.abs(excess))


def correlation(data: Floats) -> Floats:
    """The correlation matrix, in which a constant column is unrelated to every other."""
    scaled = standardised(data)
    matrix = scaled.T @ scaled / len(scaled)
    np.fill_diagonal(matrix, 1)
    return matrix


def state_codes(data: Floats) -> tuple[Integers, Integers]:
    """One row of codes 0, 1, 2... for each column, and each column's number of observed states."""
    codes = np.array([np.unique(column, return_inverse=True)[1] for column in np.asarray(data).T])
    return codes, codes.max(axis=1) + 1


def renumbered(keys: Integers, bound: int) -> tuple[Integers, int]:
    """Keys below `bound` numbered from 0 without gaps, in the same order, and how many differ."""
    if bound > 8 * keys.size:
        distinct, ranks = np.unique(keys, return_inverse=True)
        return ranks.reshape(keys.shape), len(distinct)
    seen = np.zeros(bound, dtype=bool)
    seen[keys] = True
    ranks = np.cumsum(seen) - 1
    return ranks[keys], int(ranks[-1]) + 1
