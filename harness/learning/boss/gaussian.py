"""BIC of a linear model in which a variable is a block of one or more columns."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from harness.learning.arrays import Floats, Integers, Pattern
from harness.learning.compiling import in_place_helper
from harness.learning.indicators import Indicators

_TINY = 1e-14


class GaussianTerms(NamedTuple):
    related: Floats
    starts: Integers
    rows: int
    loadings: Floats
    """Room for a family's Cholesky rows, each followed by its row of the factor's inverse."""
    squares: Floats
    """Room for the columns' sums of squared loadings: on the parents, and on the child too."""
    block: Floats

    @classmethod
    def of(cls, table: Indicators, rows: int) -> GaussianTerms:
        size, widest = len(table.related), int(np.diff(table.starts).max())
        room = np.zeros((size, 2 * size)), np.zeros((2, 2 * size)), np.zeros((widest, widest))
        return cls(np.ascontiguousarray(table.related), table.starts, rows, *room)


def score_linear(terms: GaussianTerms, child: int, is_parent: Pattern, gains: Floats) -> float:
    """The child's term. `gains` is how it changes if each variable joins or leaves the parents.

    Either change is a ratio of two determinants over that variable's columns, without and with the
    child: of their covariance given the parents if it joins, and of their precision if it leaves.
    A gain that is surely negative is only bounded, which saves most of the logarithms.
    """
    related, starts, rows, loadings, squares, _ = terms
    size, width = len(related), starts[child + 1] - starts[child]
    # Literals would have `_log_determinant` compiled a second time.
    given = done = int(np.intp(0))
    for other in range(len(gains)):
        if is_parent[other]:
            given += starts[other + 1] - starts[other]
    length = size + given
    for j in range(length):
        squares[1, j] = 0.0
    spread = 0.0
    for turn in range(len(gains) + 1):
        if turn == len(gains):
            for j in range(length):
                squares[0, j] = squares[1, j]
        elif not is_parent[turn]:
            continue
        variable = child if turn == len(gains) else turn
        for column in range(starts[variable], starts[variable + 1]):
            variance = max(1 - squares[1, column], _TINY)
            for j in range(size):
                loadings[done, j] = related[column, j]
            for j in range(given):
                loadings[done, size + j] = j == done
            for k in range(done):
                factor = loadings[k, column]
                for j in range(length):
                    loadings[done, j] -= factor * loadings[k, j]
            scale = 1 / math.sqrt(variance)
            for j in range(length):
                loadings[done, j] *= scale
                squares[1, j] += loadings[done, j] * loadings[done, j]
            if variable == child:
                spread += math.log(variance)
            done += 1

    half, a_column = rows / 2, width * math.log(rows) / 2
    inverse = size
    for other in range(len(gains)):
        leaves, count = is_parent[other], starts[other + 1] - starts[other]
        at = inverse if leaves else starts[other]
        inverse += count * leaves
        cost = -count * a_column if leaves else count * a_column
        # With as many columns as rows any fit is perfect, so a family stays well short of that.
        if other == child or (not leaves and done + count > max(rows // 2, 2)):
            gains[other] = -math.inf
        elif count > 1:
            before = _log_determinant(terms, at, count, given)
            gains[other] = half * (before - _log_determinant(terms, at, count, done)) - cost
        elif leaves:
            gains[other] = half * math.log(squares[0, at] / squares[1, at]) - cost
        else:
            ratio = max(1 - squares[0, at], _TINY) / max(1 - squares[1, at], _TINY)
            bound = half * (ratio - 1) - cost
            gains[other] = bound if bound < 0 else half * math.log(ratio) - cost
    return -half * spread - given * a_column


@in_place_helper
def _log_determinant(terms: GaussianTerms, at: int, count: int, known: int) -> float:
    """Of a block's covariance given the first `known` rows or, past the table, its precision."""
    related, _, _, loadings, _, block = terms
    is_inverse = at >= len(related)
    for i in range(count):
        for j in range(i + 1):
            block[i, j] = 0.0 if is_inverse else related[at + i, at + j]
    for k in range(known):
        row = loadings[k, at:]
        for i in range(count):
            factor = row[i] if is_inverse else -row[i]
            for j in range(i + 1):
                block[i, j] += factor * row[j]
    total = 0.0
    for k in range(count - 1, -1, -1):
        pivot = max(block[k, k], _TINY)
        total += math.log(pivot)
        for i in range(k):
            factor = block[k, i] / pivot
            for j in range(i + 1):
                block[i, j] -= factor * block[k, j]
    return total
