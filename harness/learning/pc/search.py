"""PC-stable (Spirtes et al. 2000; Colombo and Maathuis 2014): the search for the skeleton."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, count, islice

import numpy as np

from harness.learning.arrays import Integers, Pattern
from harness.learning.bitsets import bitset
from harness.learning.pc.colliders import Separators, orient
from harness.learning.pc.independence import IndependenceTest

_QUESTIONS_AT_ONCE = 1 << 16


def pc(test: IndependenceTest, alpha: float = 0.05, depth: int | None = None) -> Pattern:
    """The pattern that PC finds, conditioning on at most `depth` variables at a time."""
    return orient(*skeleton(test, alpha, depth))


def skeleton(
    test: IndependenceTest, alpha: float = 0.05, depth: int | None = None
) -> tuple[Pattern, Separators]:
    """The pairs that no set separates, and for the others the variables that separated them."""
    adjacent = ~np.eye(test.size, dtype=bool)
    separators: Separators = {}
    for level in count() if depth is None else range(depth + 1):
        if adjacent.sum(axis=1).max(initial=0) <= level:
            break
        remaining = adjacent.copy()
        for questions in _batches(_questions(adjacent, level)):
            separated = questions[test.p_values(questions) > alpha]
            xs, ys = separated[:, 0], separated[:, 1]
            remaining[xs, ys] = remaining[ys, xs] = False
            for x, y, *given in separated.tolist() if level else ():
                pair = (x, y) if x < y else (y, x)
                separators[pair] = separators.get(pair, 0) | bitset(given)
        adjacent = remaining
    return adjacent, separators


def _questions(adjacent: Pattern, level: int) -> Iterator[Integers]:
    """Rows `x, y, *given`, for each edge x - y and each set of `level` other neighbours of x."""
    if level == 0:
        yield np.argwhere(np.triu(adjacent))
        return
    # Any member of a set of level + 1 neighbours can be y, and the rest are then given.
    turns = (np.arange(level + 1)[:, None] + np.arange(level + 1)) % (level + 1)
    for x, row in enumerate(adjacent):
        sets = combinations(np.flatnonzero(row).tolist(), level + 1)
        while some := list(chain.from_iterable(islice(sets, _QUESTIONS_AT_ONCE))):
            others = np.array(some).reshape(-1, level + 1)[:, turns].reshape(-1, level + 1)
            questions = np.full((len(others), level + 2), x)
            questions[:, 1:] = others
            yield questions


def _batches(parts: Iterator[Integers]) -> Iterator[Integers]:
    held: list[Integers] = []
    rows = 0
    for part in parts:
        held.append(part)
        rows += len(part)
        if rows >= _QUESTIONS_AT_ONCE:
            yield np.concatenate(held)
            held, rows = [], 0
    if held:
        yield np.concatenate(held)
