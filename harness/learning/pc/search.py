"""PC-stable (Spirtes et al. 2000; Colombo and Maathuis 2014): the search for the skeleton."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain, combinations, count, islice

import numpy as np

from harness.errors import CellFailed
from harness.learning.arrays import Integers, Pattern
from harness.learning.bitsets import bitset
from harness.learning.edge_rules import EdgeRules
from harness.learning.pc.colliders import Separators, orient
from harness.learning.pc.independence import FisherZ, IndependenceTest
from harness.sentences import Sentence

_QUESTIONS_AT_ONCE = 1 << 16
WORTH_COMPILING = 1 << 17
"""The number of questions at one depth from which loading compiled code pays."""

Separation = tuple[int, int, int]
"""x, y, and a bit set of variables that helped to separate them."""


def pc(
    test: IndependenceTest,
    alpha: float = 0.05,
    depth: int | None = None,
    rules: EdgeRules | None = None,
) -> Pattern:
    """The pattern that PC finds, conditioning on at most `depth` variables at a time."""
    return orient(*skeleton(test, alpha, depth, rules), rules)


def skeleton(
    test: IndependenceTest,
    alpha: float = 0.05,
    depth: int | None = None,
    rules: EdgeRules | None = None,
) -> tuple[Pattern, Separators]:
    """The pairs that no set separates, and for the others the variables that separated them.

    Under `rules` a required edge is never tested, and only a variable's possible causes are
    conditioned on. Without a `depth`, a search that would not end in reasonable time is refused.
    """
    adjacent = ~np.eye(test.size, dtype=bool)
    allowed = adjacent if rules is None else rules.allowed
    tested = adjacent if rules is None else ~(rules.required | rules.required.T)
    separators: Separators = {}
    for level in count() if depth is None else range(depth + 1):
        targets, pools = adjacent & tested, adjacent & allowed.T
        questions = _question_count(targets, pools, level)
        if not questions or level > test.deepest:
            break
        if depth is None and level and questions > test.most_questions:
            raise CellFailed(
                Sentence("pc-too-many-tests", tests=questions, level=level, depth=min(level - 1, 3))
            )
        if isinstance(test, FisherZ) and level and questions >= WORTH_COMPILING:
            found = _by_elimination(test, alpha, targets, pools, level)
        else:
            found = _by_question(test, alpha, targets, pools, level)
        adjacent = adjacent.copy()
        for x, y, given in found:
            adjacent[x, y] = adjacent[y, x] = False
            if given:
                pair = (x, y) if x < y else (y, x)
                separators[pair] = separators.get(pair, 0) | given
    # A forbidden pair is tested like any other, as a collider is known only by what separates it.
    # If nothing did, no variable between the two counts as one.
    unexplained = adjacent & ~(allowed | allowed.T)
    for x, y in np.argwhere(np.triu(unexplained)).tolist():
        separators[x, y] = (1 << test.size) - 1
    return adjacent & ~unexplained, separators


def _question_count(targets: Pattern, pools: Pattern, level: int) -> int:
    sums = (each.sum(axis=1).tolist() for each in (pools, targets & pools, targets & ~pools))
    return sum(
        inside * math.comb(max(pool - 1, 0), level) + outside * math.comb(pool, level)
        for pool, inside, outside in zip(*sums, strict=True)
    )


def _by_question(
    test: IndependenceTest, alpha: float, targets: Pattern, pools: Pattern, level: int
) -> Iterator[Separation]:
    for questions in _batches(_questions(targets, pools, level)):
        for x, y, *given in questions[test.p_values(questions) > alpha].tolist():
            yield x, y, bitset(given)


def _by_elimination(
    test: FisherZ, alpha: float, targets: Pattern, pools: Pattern, level: int
) -> Iterator[Separation]:
    from harness.learning.pc.subsets import mark_separators

    weak = test.critical_correlation(alpha, level) ** 2
    for x in np.flatnonzero(pools.sum(axis=1) >= level).tolist():
        pool = np.flatnonzero(pools[x])
        others = np.concatenate([pool, np.flatnonzero(targets[x] & ~pools[x])])
        marks = np.zeros((len(pool) // 64 + 1, len(others)), np.int64)
        mark_separators(test.correlations([*others, x]), len(pool), level, weak, marks)
        places = np.arange(len(pool))
        helped = marks[places // 64].T >> places % 64 & 1 == 1
        for y, row in zip(others.tolist(), helped, strict=True):
            if targets[x, y] and row.any():
                yield x, y, bitset(pool[row].tolist())


def _questions(targets: Pattern, pools: Pattern, level: int) -> Iterator[Integers]:
    """Rows `x, y, *given`, for each target y of x and each set of `level` others from x's pool."""
    if level == 0:
        yield np.argwhere(np.triu(targets))
        return
    for x in range(len(targets)):
        ys = np.flatnonzero(targets[x])
        sets = combinations(np.flatnonzero(pools[x]).tolist(), level)
        step = max(_QUESTIONS_AT_ONCE // max(len(ys), 1), 1)
        while len(ys) and (some := list(chain.from_iterable(islice(sets, step)))):
            given = np.array(some).reshape(-1, level)
            which, y = np.nonzero((given[:, :, None] != ys).all(axis=1))
            yield np.column_stack([np.full(len(y), x), ys[y], given[which]])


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
