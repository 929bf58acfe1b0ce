"""L-BFGS-B's model of the Hessian (Byrd, Lu, Nocedal and Zhu 1995).

It is `theta * I - W M W'`, with W = [Y, theta * S] the last changes of gradient and position.

`changes` has PAIRS slots of y, then as many of s, reused in turn. `history` is its transpose, kept
up to date only for the free variables, which are few. `products` holds the slots' inner products
over all, the free and the bound variables. `ages` counts up from 1 for the slots in use.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.learning.arrays import Floats, Integers
from harness.learning.compiling import helper
from harness.learning.continuous.tiles import tile_of

PAIRS = 10
WIDTH = 2 * PAIRS
_ALL, FREE, BOUND = 0, 1, 2
_history_tile = tile_of(1, WIDTH, sparse=True)

Flags = NDArray[np.bool_]


class Curvature(NamedTuple):
    changes: Floats
    history: Floats
    products: Floats
    ages: Integers
    free: Flags


@helper
def no_curvature(count: int) -> Curvature:
    changes, history = np.zeros((WIDTH, count)), np.zeros((count, WIDTH))
    ages, free = np.zeros(PAIRS, np.intp), np.zeros(count, np.bool_)
    return Curvature(changes, history, np.zeros((3, WIDTH, WIDTH)), ages, free)


@helper
def remember(model: Curvature, s: Floats, y: Floats) -> None:
    """Put a step and its change of gradient in the oldest slot."""
    changes, history, products, ages, free = model
    slot = newest = 0
    for k in range(PAIRS):
        newest = max(newest, ages[k])
        if ages[k] < ages[slot]:
            slot = k
    ages[slot] = newest + 1
    for i in range(len(s)):
        changes[slot, i], changes[PAIRS + slot, i] = y[i], s[i]
    inside, outside = np.empty(len(s), np.intp), np.empty(len(s), np.intp)
    count = stopped = np.uintp(0)
    for i in range(len(s)):
        inside[count] = i
        count += np.uintp(free[i])
        if not free[i] and s[i] != 0:
            outside[stopped] = i
            stopped += np.uintp(1)
    inside, outside = inside[:count], outside[:stopped]
    for rows in (inside, outside):
        for row in rows:
            history[row, slot], history[row, PAIRS + slot] = y[row], s[row]
    by_y, by_free_s = combine(history, inside, y), combine(history, inside, s)
    by_bound_s = combine(history, outside, s)
    at = PAIRS + slot
    for k in range(WIDTH):
        products[FREE, slot, k] = products[FREE, k, slot] = by_y[0, k]
        products[FREE, at, k] = products[FREE, k, at] = by_free_s[0, k]
        products[BOUND, at, k] = products[BOUND, k, at] = by_bound_s[0, k]
        products[_ALL, at, k] = products[_ALL, k, at] = by_free_s[0, k] + by_bound_s[0, k]


@helper
def factorise(
    products: Floats, ages: Integers, theta: float, out: Floats, reduced: np.bool_
) -> bool:
    """The L D L' factors of M's inverse or, if `reduced`, of that less W'W / theta when free."""
    source = BOUND if reduced else _ALL
    out.fill(0.0)
    for a in range(PAIRS):
        if ages[a] == 0:
            out[a, a], out[PAIRS + a, PAIRS + a] = -1.0, 1.0
            continue
        for b in range(PAIRS):
            if ages[b] == 0:
                continue
            out[PAIRS + a, PAIRS + b] = theta * products[source, PAIRS + a, PAIRS + b]
            if ages[b] > ages[a]:
                out[a, PAIRS + b] = products[source, PAIRS + b, a]
            elif reduced:
                out[a, PAIRS + b] = -products[FREE, PAIRS + b, a]
            if reduced:
                out[a, b] = -products[FREE, a, b] / theta
        out[a, a] -= products[_ALL, PAIRS + a, a]
    for k in range(WIDTH):
        if not (out[k, k] < 0 if k < PAIRS else out[k, k] > 0):
            return False
        for a in range(k + 1, WIDTH):
            out[a, k] = ratio = out[k, a] / out[k, k]
            for b in range(a, WIDTH if ratio else 0):
                out[a, b] -= ratio * out[k, b]
    return True


@helper
def solve(factors: Floats, theta: float, vector: Floats) -> None:
    """Solve in place, scaling by theta on the way in and out, so that [Y S] can stand for W."""
    for a in range(WIDTH):
        total = vector[0, a] * (theta if a >= PAIRS else 1.0)
        for b in range(a):
            total -= factors[a, b] * vector[0, b]
        vector[0, a] = total
    for a in range(WIDTH):
        vector[0, a] /= factors[a, a]
    for a in range(WIDTH - 1, -1, -1):
        known = vector[0, a]
        for b in range(a):
            vector[0, b] -= factors[a, b] * known
        vector[0, a] = known * (theta if a >= PAIRS else 1.0)


@helper
def combine(history: Floats, rows: Integers, weights: Floats) -> Floats:
    """The sum of these rows, each times the weight at its index, in the first WIDTH places."""
    # One allocation, so that `listed` outlives the call that is given only its address.
    room = np.zeros((1, WIDTH + len(rows)))
    listed = room[0, WIDTH:]
    for k in range(len(rows)):
        listed[k] = weights[rows[k]]
    if len(rows):
        corners = listed.ctypes.data, history.ctypes.data, room.ctypes.data
        _history_tile(corners[0], corners[1], corners[2], len(rows), WIDTH, rows.ctypes.data)
    return room


@helper
def add_row(out: Floats, scale: float, source: Floats, i: int) -> None:
    for k in range(WIDTH):
        out[0, k] += scale * source[i, k]


@helper
def inner(a: Floats, b: Floats, i: int | np.intp) -> float:
    total = 0.0
    for k in range(PAIRS):
        total += a[0, k] * b[i, k] + a[0, PAIRS + k] * b[i, PAIRS + k]
    return total
