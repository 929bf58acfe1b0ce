"""The sampler's compiled loops.

Bit k of a variable's mask stands for its k-th possible parent. `sums[child, mask]` is the summed
weight of the parent sets within the mask, so the weight of an order is one look-up a variable.
"""

import numpy as np
from numpy.typing import NDArray

from harness.editions.sampler.log_units import (
    WHOLE,
    Stream,
    Units,
    below,
    draw,
    log_add,
    share,
)
from harness.learning.compiling import compiled

OWN_BIT, OTHERS_BIT, LEAD, SIDE = range(4)
"""The entries of `links[node, other]`: the other's bit in the node's mask, or 0; the node's bit in
the other's; what an order gains by putting the node first; and 1 if it must be first, -1 if last.
"""


@compiled
def sum_subsets(table: Units, left_out: int, kept: int) -> None:
    """Give each set the summed weights of its subsets, in each row.

    A subset gains `kept` for each member that it has, and `left_out` for each other.
    """
    for row in range(len(table)):
        bit = 1
        while bit < table.shape[1]:
            for start in range(0, table.shape[1], 2 * bit):
                for mask in range(start, start + bit):
                    table[row, mask + bit] = log_add(
                        table[row, mask] + left_out, table[row, mask + bit] + kept
                    )
            bit *= 2


@compiled
def sweep(
    orders: Units,
    masks: Units,
    scores: Units,
    sums: Units,
    links: NDArray[np.int32],
    sharpness: float,
    stream: Stream,
) -> None:
    """In each chain, draw a new place for each variable in turn, given the order of the others."""
    size = len(sums)
    weights, running = np.empty(size, np.int64), np.empty(size, np.int64)
    for chain in range(len(orders)):
        order, allowed = orders[chain], masks[chain]
        for node in range(size):
            first, last, place, old, mask, others = 0, size - 1, 0, 0, 0, 0
            weights[0] = sums[node, 0]
            for index in range(size):
                # Unsigned, an index is spared the check for counting from the end.
                other = np.uint64(order[index])
                if other == np.uint64(node):
                    old = index
                    continue
                if links[node, other, SIDE] < 0:
                    first = place + 1
                elif links[node, other, SIDE] > 0:
                    last = min(last, place)
                mask |= links[node, other, OWN_BIT]
                others -= links[node, other, LEAD]
                bit = links[node, other, OTHERS_BIT]
                if bit:
                    others += sums[other, allowed[other] & ~bit] - sums[other, allowed[other] | bit]
                place += 1
                weights[place] = sums[node, mask] + others
            new = draw(weights, running, first, last, sharpness, stream)
            scores[chain] += weights[new] - weights[old]
            step = 1 if new > old else -1
            for index in range(old, new, step):
                passed = order[index + step]
                order[index] = passed
                allowed[node] ^= links[node, passed, OWN_BIT]
                allowed[passed] ^= links[node, passed, OTHERS_BIT]
            order[new] = node


@compiled
def resample(orders: Units, masks: Units, scores: Units, rise: float, stream: Stream) -> int:
    """Let the chains that gain by a `rise` in sharpness replace others, and give their total."""
    count, top = len(scores), scores[0]
    for chain in range(count):
        top = max(top, scores[chain])
    shares, total = np.empty(count, np.int64), 0
    summed = round(scores[0] * rise)
    for chain in range(count):
        shares[chain] = share(int((top - scores[chain]) * rise))
        total += shares[chain]
        if chain:
            summed = log_add(summed, round(scores[chain] * rise))
    # Evenly spaced picks lose fewer chains than independent ones would.
    copies, running = np.empty(count, np.int64), below(total, stream)
    for chain in range(count):
        running += shares[chain] * count
        copies[chain] = running // total
        running %= total
    source = 0
    for chain in range(count):
        if not copies[chain]:
            while copies[source] < 2:
                source += 1
            copies[source] -= 1
            scores[chain] = scores[source]
            for index in range(orders.shape[1]):
                orders[chain, index] = orders[source, index]
                masks[chain, index] = masks[source, index]
    return summed


@compiled
def count_parents(masks: Units, sums: Units, found: Units) -> None:
    """Add to `found[child, k]` the share of the k-th possible parent under each sampled order."""
    for sample in range(len(masks)):
        for child in range(len(sums)):
            mask = masks[sample, child]
            for k in range(found.shape[1]):
                found[child, k] += WHOLE - share(sums[child, mask] - sums[child, mask & ~(1 << k)])


@compiled
def draw_parents(masks: Units, weights: Units, stream: Stream) -> None:
    """Narrow each mask of each sampled order to one parent set, drawn by its weight."""
    subsets, chances = np.empty(weights.shape[1], np.int64), np.empty(weights.shape[1], np.int64)
    for sample in range(len(masks)):
        for child in range(len(weights)):
            subset, last = masks[sample, child], 0
            while True:
                subsets[last], chances[last] = subset, weights[child, subset]
                if not subset:
                    break
                subset, last = (subset - 1) & masks[sample, child], last + 1
            drawn = draw(chances, chances, 0, last, 1.0, stream)
            masks[sample, child] = subsets[drawn]
