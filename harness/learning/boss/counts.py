"""The BDeu marginal likelihood of a discrete table."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from harness.learning.arrays import Floats, Integers, Pattern
from harness.learning.compiling import in_place_helper
from harness.learning.indicators import ranked_states

MOST_CELLS = 1 << 16
"""In a family's table of counts."""


class CountTerms(NamedTuple):
    codes: Integers
    """A row a variable. Code 0 is its commonest state."""
    states: Integers
    unusual: Integers
    """For each variable in turn, the rows where its code is not 0. The others need no counting."""
    unusual_starts: Integers
    imagined_rows: float
    cells: Integers
    """Room for each row's cell in a family's table."""
    tables: Integers
    """Room for that table, and for one with a parent more or less."""

    @classmethod
    def of(cls, data: Floats, imagined_rows: float) -> CountTerms:
        codes = np.array([ranked_states(column)[0] for column in data.T])
        starts = np.cumsum([0, *np.count_nonzero(codes, axis=1)])
        unusual = np.ascontiguousarray(np.nonzero(codes)[1])
        room = np.zeros(len(data), np.intp), np.zeros((2, MOST_CELLS), np.intp)
        return cls(codes, codes.max(axis=1) + 1, unusual, starts, imagined_rows, *room)


def score_counts(terms: CountTerms, child: int, is_parent: Pattern, gains: Floats) -> float:
    """The child's term. `gains` is how it changes if each variable joins or leaves the parents."""
    codes, states, unusual, unusual_starts, imagined_rows, cells, tables = terms
    table, changed = tables[0], tables[1]
    size = width = states[child]
    for row in range(len(cells)):
        cells[row] = codes[child, row]
    for other in range(len(gains)):
        if is_parent[other]:
            for row in range(len(cells)):
                cells[row] += size * codes[other, row]
            size *= states[other]
    for cell in range(size):
        table[cell] = 0
    for row in range(len(cells)):
        table[cells[row]] += 1
    value = _evidence(table, size, width, imagined_rows)

    stride = width
    for other in range(len(gains)):
        count = states[other]
        new_size = size // count if is_parent[other] else size * count
        if other == child or new_size > len(changed):
            gains[other] = -math.inf
            continue
        for cell in range(new_size):
            changed[cell] = 0
        if is_parent[other]:
            for cell in range(size):
                changed[cell // (stride * count) * stride + cell % stride] += table[cell]
            stride *= count
        else:
            for index in range(unusual_starts[other], unusual_starts[other + 1]):
                row = unusual[index]
                changed[size * codes[other, row] + cells[row]] += 1
            for cell in range(size):
                changed[cell] = table[cell]
                for state in range(1, count):
                    changed[cell] -= changed[size * state + cell]
        gains[other] = _evidence(changed, new_size, width, imagined_rows) - value
    return value


@in_place_helper
def _evidence(table: Integers, size: int, width: int, imagined_rows: float) -> float:
    """Each run of `width` cells counts the child's states under one state of its parents."""
    a_cell, a_run = imagined_rows / size, imagined_rows * width / size
    total, cells, runs = 0.0, 0, 0
    for start in range(0, size, width):
        rows = 0
        for cell in range(start, start + width):
            if table[cell]:
                total += math.lgamma(table[cell] + a_cell)
                rows += table[cell]
                cells += 1
        if rows:
            total -= math.lgamma(rows + a_run)
            runs += 1
    return total - cells * math.lgamma(a_cell) + runs * math.lgamma(a_run)
