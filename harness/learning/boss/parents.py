"""Choose a variable's parents among those before it, and remember the families that were scored.

A family is a row of integers: a hash of the child and its parents, then the parents as bits.
Scoring one also gives the gain of every change of one parent, so most steps are look-ups.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.learning.arrays import Floats, Integers, Pattern
from harness.learning.boss.counts import CountTerms
from harness.learning.boss.gaussian import GaussianTerms
from harness.learning.compiling import in_place_helper
from harness.learning.edge_rules import EdgeRules

_MOST_GAINS = 1 << 23


class Scorer(NamedTuple):
    score: Callable[[Any, int, Pattern, Floats], float]
    """A pointer to `score_linear` or `score_counts`, which takes `terms`."""
    terms: GaussianTerms | CountTerms
    edge_cost: float
    optional: Pattern
    """`[child, other]`: whether the search may add or remove that parent."""
    is_parent: Pattern
    fresh_gains: Floats


class Memory(NamedTuple):
    """A family takes the slot that its hash names, from whichever family held it."""

    lots: Integers
    """What each variable adds to a hash as a parent."""
    hashes: Integers
    values: Floats
    gains: NDArray[np.float32]
    tie: float
    """Scores closer than this are equal, so that rounding decides nothing."""


def empty_memory(rules: EdgeRules, tie: float) -> tuple[Memory, Integers]:
    """A memory, and the families that hold the required parents alone."""
    size = len(rules.required)
    slots = 1 << min(32 * size * size, _MOST_GAINS // size).bit_length() - 1
    as_child, as_parent = np.random.RandomState(0).randint(1, 1 << 63, (2, size), dtype=np.int64)
    families = np.zeros((size, 2 + size // 64), np.int64)
    families[:, 0] = as_child
    for parent, child in np.argwhere(rules.required):
        families[child, 0] ^= as_parent[parent]
        families[child, 1 + parent // 64] ^= np.int64(1) << parent % 64
    room = np.zeros(slots, np.int64), np.zeros(slots), np.zeros((slots, size), np.float32)
    return Memory(as_parent, *room, tie), families


def parent_matrix(families: Integers) -> Pattern:
    """`[i, j]`: whether i is a parent of j."""
    parents = np.arange(len(families))
    return (families[:, 1 + parents // 64] >> parents % 64 & 1).T.astype(bool)


@in_place_helper
def has_parent(families: Integers, child: int, other: int) -> int:
    return families[child, 1 + (other >> 6)] >> (other & 63) & 1


@in_place_helper
def slot_of(scorer: Scorer, memory: Memory, families: Integers, child: int) -> int:
    """Where the child's family is remembered. It is scored first if need be."""
    slot = families[child, 0] & len(memory.hashes) - 1
    if memory.hashes[slot] == families[child, 0]:
        return slot
    is_parent, gains, cost = scorer.is_parent, scorer.fresh_gains, scorer.edge_cost
    count = 0
    for other in range(len(gains)):
        is_parent[other] = has_parent(families, child, other)
        count += is_parent[other]
    value = scorer.score(scorer.terms, child, is_parent, gains)
    memory.hashes[slot], memory.values[slot] = families[child, 0], value - count * cost
    for other in range(len(gains)):
        gain = gains[other] + (cost if is_parent[other] else -cost)
        memory.gains[slot, other] = gain if scorer.optional[child, other] else -math.inf
    return slot


@in_place_helper
def refit(
    scorer: Scorer, memory: Memory, families: Integers, order: Integers, place: int, change: int
) -> float:
    """Improve the parents of `order[place]` one best change at a time, and return the gain.

    Unless it is negative, `change` first joins or leaves them, whatever that costs.
    """
    child = order[place]
    start = memory.values[slot_of(scorer, memory, families, child)]
    value = -math.inf
    while True:
        if change >= 0:
            _toggle(memory.lots, families, child, change)
        slot = slot_of(scorer, memory, families, child)
        if not memory.values[slot] > value:  # Rounding promised a gain that was not there.
            _toggle(memory.lots, families, child, change)
            break
        value, best, change = memory.values[slot], memory.tie, -1
        for index in range(place):
            if memory.gains[slot, order[index]] > best:
                change = order[index]
                best = memory.gains[slot, change] + memory.tie
        if change < 0:
            break
    return value - start


@in_place_helper
def _toggle(lots: Integers, families: Integers, child: int, other: int) -> None:
    families[child, 0] ^= lots[other]
    families[child, 1 + (other >> 6)] ^= 1 << (other & 63)
