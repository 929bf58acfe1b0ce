"""The search direction of L-BFGS-B, for variables that may not fall below zero.

After Byrd, Lu, Nocedal and Zhu (1995) and Morales and Nocedal (2011). The Hessian is modelled as
`theta * I - W M W'`, with W = [Y, theta * S] made of the last changes of gradient and position.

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
EPSILON = float(np.finfo(float).eps)
_ALL, _FREE, _BOUND = 0, 1, 2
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
        for i in rows:
            history[i, slot], history[i, PAIRS + slot] = y[i], s[i]
    by_y, by_free_s = _combine(history, inside, y), _combine(history, inside, s)
    by_bound_s = _combine(history, outside, s)
    at = PAIRS + slot
    for k in range(WIDTH):
        products[_FREE, slot, k] = products[_FREE, k, slot] = by_y[0, k]
        products[_FREE, at, k] = products[_FREE, k, at] = by_free_s[0, k]
        products[_BOUND, at, k] = products[_BOUND, k, at] = by_bound_s[0, k]
        products[_ALL, at, k] = products[_ALL, k, at] = by_free_s[0, k] + by_bound_s[0, k]


@helper
def aim(
    model: Curvature, theta: float, x: Floats, gradient: Floats, movable: Flags, target: Floats
) -> bool:
    """Set `target` to the model's minimum. False if the model has broken down."""
    changes, history, products, ages, free = model
    middle, reduced = np.empty((WIDTH, WIDTH)), np.empty((WIDTH, WIDTH))
    if not _factor(products, ages, theta, middle, np.bool_(False)):
        return False
    # Only a variable that is free, or was, needs any more thought.
    now_free, active, found = np.empty(len(x), np.bool_), np.empty(len(x), np.intp), np.uintp(0)
    for i in range(len(x)):
        target[i], now_free[i] = x[i], movable[i] & ((x[i] > 0) | (gradient[i] < 0))
    for i in range(len(x)):
        active[found] = i
        found += np.uintp(now_free[i] | free[i])
    active = active[:found]
    for i in active:
        for k in range(0 if free[i] else WIDTH):
            history[i, k] = changes[k, i]
    shift = _cauchy_point(history, middle, theta, x, gradient, active, target, now_free)
    chosen, count = np.empty(len(active), np.intp), 0
    for i in active:
        if now_free[i] != free[i]:
            free[i] = now_free[i]
            for a in range(WIDTH):
                share = history[i, a] if free[i] else -history[i, a]
                for b in range(WIDTH if share else 0):
                    products[_FREE, a, b] += share * history[i, b]
                    products[_BOUND, a, b] -= share * history[i, b]
        chosen[count] = i
        count += free[i]
    if count == 0 or ages[0] == 0:
        return True
    if not _factor(products, ages, theta, reduced, np.bool_(True)):
        return False

    # Newton's step on the free variables, by the Sherman-Morrison-Woodbury formula.
    step, chosen = np.empty(len(x)), chosen[:count]
    _solve(middle, theta, shift)
    for i in chosen:
        step[i] = _inner(shift, history, i) - theta * (target[i] - x[i]) - gradient[i]
    sums = _combine(history, chosen, step)
    _solve(reduced, theta, sums)
    for i in chosen:
        step[i] = (step[i] + _inner(sums, history, i) / theta) / theta
    _take(step, chosen, active, x, gradient, target)
    return True


@helper
def _cauchy_point(
    history: Floats,
    middle: Floats,
    theta: float,
    x: Floats,
    gradient: Floats,
    active: Integers,
    target: Floats,
    free: Flags,
) -> Floats:
    """The model's first minimum on the projected path of steepest descent; returns [Y S]' of it."""
    shift, solved = np.zeros((1, WIDTH)), np.zeros((1, WIDTH))
    falling, times = np.empty(len(active), np.intp), np.empty(len(active))
    moving = np.empty(len(active), np.intp)
    slope, left, count = 0.0, 0, 0
    for i in active:
        if free[i]:
            slope -= gradient[i] * gradient[i]
            moving[count], falling[left], times[left] = i, i, x[i] / gradient[i]
            count += 1
            left += gradient[i] > 0
    heading = _combine(history, moving[:count], gradient)
    for k in range(WIDTH):
        solved[0, k] = heading[0, k] = -heading[0, k]
    _solve(middle, theta, solved)
    flattest = -EPSILON * theta * slope
    curvature = -theta * slope - _inner(solved, heading, 0)
    time = 0.0
    while left:
        first = 0
        for k in range(left):
            if times[k] < times[first]:
                first = k
        i, wait = falling[first], times[first] - time
        if -slope / curvature < wait:
            break
        time, left = times[first], left - 1
        falling[first], times[first] = falling[left], times[left]
        target[i], free[i], g = 0.0, False, gradient[i]
        _add(shift, wait, heading, 0)
        for k in range(WIDTH):
            solved[0, k] = history[i, k]
        _solve(middle, theta, solved)
        slope += wait * curvature + g * g - theta * g * x[i] - g * _inner(solved, shift, 0)
        curvature -= theta * g * g + 2 * g * _inner(solved, heading, 0)
        curvature = max(flattest, curvature - g * g * _inner(solved, history, i))
        _add(heading, g, history, i)
    wait = max(-slope / curvature, 0.0)
    _add(shift, wait, heading, 0)
    for i in active:
        if free[i]:
            target[i] -= (time + wait) * gradient[i]
    return shift


@helper
def _take(
    step: Floats, chosen: Integers, active: Integers, x: Floats, gradient: Floats, target: Floats
) -> None:
    """Project the step onto the bounds or, if that would lead uphill, stop at the first."""
    share, blocker, slope = 1.0, -1, 0.0
    for i in chosen:
        slope += (max(target[i] + step[i], 0.0) - target[i]) * gradient[i]
        if step[i] < 0 and step[i] * share < -target[i]:
            share, blocker = -target[i] / step[i], i
    if blocker >= 0:
        for i in active:
            slope += (target[i] - x[i]) * gradient[i]
        if slope <= 0:
            share, blocker = 1.0, -1
    for i in chosen:
        target[i] = 0.0 if i == blocker else max(target[i] + share * step[i], 0.0)


@helper
def _factor(products: Floats, ages: Integers, theta: float, out: Floats, reduced: bool) -> bool:
    """The L D L' factors of M's inverse or, if `reduced`, of that less W'W / theta when free."""
    source = _BOUND if reduced else _ALL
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
                out[a, PAIRS + b] = -products[_FREE, PAIRS + b, a]
            if reduced:
                out[a, b] = -products[_FREE, a, b] / theta
        out[a, a] -= products[_ALL, PAIRS + a, a]
    for k in range(WIDTH):
        if not (out[k, k] < 0 if k < PAIRS else out[k, k] > 0):
            return False
        for a in range(k + 1, WIDTH):
            out[a, k] = factor = out[k, a] / out[k, k]
            for b in range(a, WIDTH if factor else 0):
                out[a, b] -= factor * out[k, b]
    return True


@helper
def _solve(factors: Floats, theta: float, vector: Floats) -> None:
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
def _combine(history: Floats, rows: Integers, weights: Floats) -> Floats:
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
def _add(out: Floats, scale: float, source: Floats, i: int) -> None:
    for k in range(WIDTH):
        out[0, k] += scale * source[i, k]


@helper
def _inner(a: Floats, b: Floats, i: int) -> float:
    total = 0.0
    for k in range(PAIRS):
        total += a[0, k] * b[i, k] + a[0, PAIRS + k] * b[i, PAIRS + k]
    return total
