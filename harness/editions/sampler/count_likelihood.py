"""The `Likelihood` of a table of categories alone."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from harness.editions.sampler.likelihood import CREDENCE
from harness.learning.arrays import Floats, Integers, renumbered, state_codes
from harness.learning.compiling import compiled, helper

_IMAGINED_ROWS, _MOST_PARENTS = 8.0, 4
_SHORT_PRODUCT, _MOST_KEYS = 16, 1 << 30


class CountLikelihood:
    """BDeu, with at most four parents beside the given ones."""

    # An edge between rare states often leaves no trace in a small sample.
    faint = 0.25
    credence, is_cheap = CREDENCE, True

    def __init__(self, data: Floats) -> None:
        # A last, constant column stands for no further parent.
        self._codes, self._states = state_codes(np.column_stack([data, np.zeros(len(data))]))
        self._gains: dict[tuple[int, ...], Floats] = {}

    def subsets(self, child: int, given: Sequence[int], optional: Sequence[int]) -> Floats:
        family, strata = [*optional, child], self._groups(given)
        # Rows that are alike in the whole family are visited once.
        alike = self._groups(family, strata)
        _, rows, repeats = np.unique(alike, return_index=True, return_counts=True)
        codes, states = np.ascontiguousarray(self._codes[family][:, rows]), self._states[family]
        groups = np.tile(strata[rows], (_MOST_PARENTS + 2, 1))
        imagined = np.full(len(groups), self._imagined(given))
        labels = np.full(len(rows) * states.max(), -1)
        fits = np.full(1 << len(optional), -np.inf)
        _fit_subsets(codes, states, repeats, groups, imagined, labels, fits)
        return fits

    def gains(self, child: int, given: Sequence[int]) -> Floats:
        if (child, *given) not in self._gains:
            strata, imagined = self._groups(given), self._imagined(given)
            cells = self._groups([child], strata)
            owners = np.zeros(cells.max() + 1, dtype=np.intp)
            owners[cells] = strata
            fits = np.zeros(len(self._codes))
            _fit_each(self._codes, self._states, cells, owners, imagined, self._states[child], fits)
            self._gains[child, *given] = fits[:-1] - fits[-1]
        return self._gains[child, *given]

    def _groups(self, variables: Sequence[int], within: Integers | None = None) -> Integers:
        """Each row's group by the states of these variables, numbered without gaps."""
        groups = np.zeros(self._codes.shape[1], dtype=np.intp) if within is None else within
        count = int(groups.max()) + 1
        for variable in variables:
            states = int(self._states[variable])
            groups, count = groups * states + self._codes[variable], count * states
            if count > _MOST_KEYS:
                groups, count = renumbered(groups, count)
        return renumbered(groups, count)[0]

    def _imagined(self, parents: Sequence[int]) -> float:
        return _IMAGINED_ROWS / math.prod(float(self._states[parent]) for parent in parents)


@helper
def _rising(counts: Integers, groups: int, imagined: float) -> float:
    """The sum of log Γ(imagined + count) - log Γ(imagined). It empties `counts`."""
    total, product = 0.0, 1.0
    for group in range(groups):
        if counts[group] > _SHORT_PRODUCT:
            total += math.lgamma(imagined + counts[group]) - math.lgamma(imagined)
        else:
            for before in range(counts[group]):
                product *= imagined + before
            if not 1e-100 < product < 1e100:
                total, product = total + math.log(product), 1.0
        counts[group] = 0
    return total + math.log(product)


@compiled
def _fit_each(
    codes: Integers,
    states: Integers,
    cells: Integers,
    owners: Integers,
    imagined: float,
    child_states: int,
    fits: Floats,
) -> None:
    """The fit with each variable as one more parent. `owners` gives each cell's stratum."""
    for variable in range(len(codes)):
        split = states[variable]
        size = len(owners) * split
        in_cell, in_stratum = np.zeros(size, np.int64), np.zeros(size, np.int64)
        for row in range(len(cells)):
            in_cell[np.uint64(cells[row] * split + codes[variable, row])] += 1
        for cell in range(len(owners)):
            for state in range(split):
                in_stratum[owners[cell] * split + state] += in_cell[cell * split + state]
        fits[variable] = _rising(in_cell, size, imagined / split / child_states)
        fits[variable] -= _rising(in_stratum, size, imagined / split)


@compiled
def _fit_subsets(
    codes: Integers,
    states: Integers,
    repeats: Integers,
    groups: Integers,
    imagined: Floats,
    labels: Integers,
    fits: Floats,
) -> None:
    """The child is the last variable. Row d of `groups` groups the rows by d of the parents.

    In rising order, a subset comes after the one that lacks its lowest bit, with none of that
    one's size between them. So each subset is one split of groups that are still at hand.
    """
    rows, child = len(repeats), len(codes) - 1
    counts, keys = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
    for subset in range(len(fits)):
        depth, lowest, count = 0, 0, 0
        for bit in range(child - 1, -1, -1):
            if subset >> bit & 1:
                depth, lowest = depth + 1, bit
        if depth + 2 > len(groups):
            continue
        for level in range(max(depth - 1, 0), depth + 1):
            variable, count = child if level == depth else lowest, 0
            imagined[level + 1] = imagined[level] / states[variable]
            for row in range(rows):
                key = groups[level, row] * states[variable] + codes[variable, row]
                if labels[key] < 0:
                    labels[key], keys[count], count = count, key, count + 1
                groups[level + 1, row] = labels[key]
            for group in range(count):
                labels[keys[group]] = -1
        fits[subset] = 0.0
        for level in range(depth, depth + 2):
            for row in range(rows):
                counts[groups[level, row]] += repeats[row]
            term = _rising(counts, count, imagined[level])
            fits[subset] += term if level > depth else -term
