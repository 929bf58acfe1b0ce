"""Best order score search (Andrews et al. 2023), restarted as in FLOP (Wienöbst et al. 2025).

An order stands for the DAG in which each variable has its best parents among those before it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from harness.learning.arrays import Floats, Integers, Pattern
from harness.learning.boss.climbing import climb, room_for
from harness.learning.boss.counts import MOST_CELLS, CountTerms, score_counts
from harness.learning.boss.gaussian import GaussianTerms, score_linear
from harness.learning.boss.parents import Scorer, empty_memory, parent_matrix
from harness.learning.compiling import pointer_to, specialised
from harness.learning.edge_rules import EdgeRules
from harness.learning.indicators import Indicators, indicators

IMAGINED_ROWS = 8.0
_TIE_A_ROW = 1e-8


def best_dag(
    data: Floats,
    categorical: Sequence[bool],
    rules: EdgeRules,
    *,
    restarts: int,
    sparsity: float,
    seed: int,
) -> Pattern:
    """The DAG of the highest score that is found, among those that obey `rules`.

    Beside what the score charges for its parameters, an edge costs `sparsity` times the logarithm
    of the number of other variables.
    """
    rows, size = data.shape
    table = indicators(data, categorical)
    scorer = _scorer(data, all(categorical), table, rules, sparsity * math.log(size - 1))
    memory, bare = empty_memory(rules, _TIE_A_ROW * rows)
    stream, room = np.random.RandomState(seed), room_for(bare)
    best_order, best_families, best = _first_order(table), bare, -math.inf
    fixed = scorer, memory, rules.precedes
    improve = specialised(climb, *fixed, best_order, bare, np.zeros(0), room)
    for restart in range(restarts + 1):
        order, families = best_order.copy(), bare.copy()
        for a, b in stream.randint(size, size=(round(math.log(size)) if restart else 0, 2)):
            order[a], order[b] = order[b], order[a]
        order = _held_back(order, rules.precedes)
        lots = stream.random_sample(4 * size + 1)
        score = improve(*fixed, order, families, lots, room)
        if score > best + memory.tie:
            best_order, best_families, best = order, families, score
    return parent_matrix(best_families)


def _scorer(
    data: Floats, discrete: bool, table: Indicators, rules: EdgeRules, edge_cost: float
) -> Scorer:
    rows, size = data.shape
    optional = np.ascontiguousarray((rules.allowed & ~rules.required).T)
    room = np.zeros(size, dtype=bool), np.zeros(size)
    if discrete:
        counts = CountTerms.of(data, IMAGINED_ROWS)
        # Required parents with too many states to count are read as in a mixed table.
        family = rules.required | np.eye(size, dtype=bool)
        if all(math.prod(counts.states[members].tolist()) <= MOST_CELLS for members in family.T):
            by_counts = pointer_to(score_counts, counts, 0, *room)
            return Scorer(by_counts, counts, edge_cost, optional, *room)
    terms = GaussianTerms.of(table, rows)
    return Scorer(pointer_to(score_linear, terms, 0, *room), terms, edge_cost, optional, *room)


def _first_order(table: Indicators) -> Integers:
    """Each next variable is the one that those before it explain best, which keeps chains whole."""
    left, starts, widths = table.related.copy(), table.starts[:-1], np.diff(table.starts)
    # Rounded, so that the last bits of a column's units break no tie.
    strongest = np.abs(left - np.eye(len(left))).max(axis=0).round(9)
    order = [int(np.maximum.reduceat(strongest, starts).argmax())]
    while len(order) < len(starts):
        for column in range(*table.starts[order[-1] : order[-1] + 2]):
            left -= np.outer(left[column], left[column] / max(left[column, column], 1e-14))
        unexplained = (np.add.reduceat(left.diagonal(), starts) / widths).round(9)
        unexplained[order] = np.inf
        order.append(int(unexplained.argmin()))
    return np.array(order)


def _held_back(order: Integers, precedes: Pattern) -> Integers:
    """The same order, with each variable held back until all that must precede it have come."""
    if not precedes.any():
        return order
    place = np.argsort(order)
    earliest = np.maximum(place, np.where(precedes, place[:, None], 0).max(axis=0))
    return np.lexsort((place, precedes.sum(axis=0), earliest))
