"""Move one variable at a time to its best place in the order, until no move gains."""

from __future__ import annotations

import numpy as np

from harness.learning.arrays import Floats, Integers, Pattern
from harness.learning.boss.parents import Memory, Scorer, has_parent, refit, slot_of
from harness.learning.compiling import compiled, in_place_helper


def room_for(families: Integers) -> tuple[Integers, Integers, Integers, Floats]:
    size = len(families)
    return np.empty(size, np.intp), np.empty_like(families), np.empty(size, np.intp), np.empty(size)


@compiled
def climb(
    scorer: Scorer,
    memory: Memory,
    precedes: Pattern,
    order: Integers,
    families: Integers,
    lots: Floats,
    room: tuple[Integers, Integers, Integers, Floats],
) -> float:
    """Fit `families` to `order`, improve both in place, and return the score.

    `room` comes from `room_for`, since allocating here would be slow to compile.
    """
    size = len(order)
    trial_order, trial, turns, totals = room
    no_change = int(np.intp(-1))  # A literal would have `refit` compiled a second time.
    for place in range(size):
        refit(scorer, memory, families, order, place, no_change)
    gain, drawn = np.inf, 0
    while gain > memory.tie:
        gain = 0.0
        for place in range(size):
            turns[place] = order[place]
        for turn in range(size):
            variable, here = turns[turn], 0
            while order[here] != variable:
                here += 1
            first = last = here
            while first > 0 and not precedes[order[first - 1], variable]:
                first -= 1
            while last < size - 1 and not precedes[variable, order[last + 1]]:
                last += 1
            for end in (first, last):
                for i in range(size):
                    trial_order[i] = order[i]
                    for j in range(families.shape[1]):
                        trial[i, j] = families[i, j]
                _slide(scorer, memory, trial, trial_order, here, end, totals)
            best, tied = 0.0, 0
            for place in range(first, last + 1):
                best = max(best, totals[place])
            # Equal places are as many ways off a plateau, so one is drawn.
            for place in range(first, last + 1):
                if totals[place] >= best - memory.tie / size:
                    trial_order[tied] = place
                    tied += 1
            chosen = trial_order[int(lots[drawn % len(lots)] * tied)]
            drawn += 1
            _slide(scorer, memory, families, order, here, chosen, totals)
            gain += totals[chosen]
    score = 0.0
    for child in range(size):
        score += memory.values[slot_of(scorer, memory, families, child)]
    return score


@in_place_helper
def _slide(
    scorer: Scorer,
    memory: Memory,
    families: Integers,
    order: Integers,
    start: int,
    end: int,
    totals: Floats,
) -> None:
    """Move a variable past its neighbours from `start` to `end`, noting the gain at each place."""
    _, hashes, _, gains, tie = memory
    step = 1 if end > start else -1
    totals[start] = total = 0.0
    for place in range(start, end, step):
        left = min(place, place + step)
        falls, rises = order[left], order[left + 1]
        order[left], order[left + 1] = rises, falls
        if has_parent(families, rises, falls):
            total += refit(scorer, memory, families, order, left, falls)
        slot = families[falls, 0] & len(hashes) - 1
        if hashes[slot] != families[falls, 0]:  # The call costs more than this test.
            slot_of(scorer, memory, families, falls)
        if gains[slot, rises] > tie:
            total += refit(scorer, memory, families, order, left + 1, rises)
        totals[place + step] = total
