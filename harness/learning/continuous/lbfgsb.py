"""The search direction of L-BFGS-B, for variables that may not fall below zero.

After Byrd, Lu, Nocedal and Zhu (1995) and Morales and Nocedal (2011). The Hessian is modelled as
`theta * I - W M W'`, with W = [Y, theta * S] made of the last changes of gradient and position.

`history` has a row a variable: PAIRS slots of y, then as many of s, reused in turn. `products`
holds the inner products of its columns over all, the free and the bound variables. `ages` counts
up from 1 for the slots in use.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from harness.learning.arrays import Floats, Integers
from harness.learning.compiling import helper

PAIRS = 10
WIDTH = 2 * PAIRS
EPSILON = float(np.finfo(float).eps)
_ALL, _FREE, _BOUND = 0, 1, 2

Flags = NDArray[np.bool_]


@helper
def remember(
    history: Floats, products: Floats, ages: Integers, free: Flags, s: Floats, y: Floats
) -> None:
    """Put a step and its change of gradient in the oldest slot."""
    slot = newest = 0
    for k in range(PAIRS):
        newest = max(newest, ages[k])
        if ages[k] < ages[slot]:
            slot = k
    ages[slot] = newest + 1
    sums = np.zeros((3, WIDTH))
    for i in range(len(s)):
        history[i, slot], history[i, PAIRS + slot] = y[i], s[i]
    for i in range(len(s)):
        if free[i]:
            _add(sums, 0, y[i], history, i)
            _add(sums, _FREE, s[i], history, i)
        elif s[i] != 0:
            _add(sums, _BOUND, s[i], history, i)
    at = PAIRS + slot
    for k in range(WIDTH):
        products[_FREE, slot, k] = products[_FREE, k, slot] = sums[0, k]
        products[_FREE, at, k] = products[_FREE, k, at] = sums[_FREE, k]
        products[_BOUND, at, k] = products[_BOUND, k, at] = sums[_BOUND, k]
        products[_ALL, at, k] = products[_ALL, k, at] = sums[_FREE, k] + sums[_BOUND, k]


@helper
def aim(
    history: Floats,
    products: Floats,
    ages: Integers,
    free: Flags,
    theta: float,
    x: Floats,
    gradient: Floats,
    movable: Flags,
    target: Floats,
) -> bool:
    """Set `target` to the model's minimum. False if the model has broken down."""
    middle, reduced = np.empty((WIDTH, WIDTH)), np.empty((WIDTH, WIDTH))
    if not _factor(products, ages, theta, middle, False):
        return False
    now_free = np.empty(len(x), np.bool_)
    shift = _cauchy_point(history, middle, theta, x, gradient, movable, target, now_free)
    chosen, count = np.empty(len(x), np.intp), 0
    for i in range(len(x)):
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
    if not _factor(products, ages, theta, reduced, True):
        return False

    # Newton's step on the free variables, by the Sherman-Morrison-Woodbury formula.
    step, sums = np.empty(count), np.zeros((1, WIDTH))
    _solve(middle, theta, shift)
    for k in range(count):
        i = chosen[k]
        step[k] = _inner(shift, 0, history, i) - theta * (target[i] - x[i]) - gradient[i]
        _add(sums, 0, step[k], history, i)
    _solve(reduced, theta, sums)
    for k in range(count):
        step[k] = (step[k] + _inner(sums, 0, history, chosen[k]) / theta) / theta
    _take(step, chosen, x, gradient, target)
    return True


@helper
def _cauchy_point(
    history: Floats,
    middle: Floats,
    theta: float,
    x: Floats,
    gradient: Floats,
    movable: Flags,
    target: Floats,
    free: Flags,
) -> Floats:
    """The model's first minimum on the projected path of steepest descent; returns [Y S]' of it."""
    heading, shift, solved = np.zeros((1, WIDTH)), np.zeros((1, WIDTH)), np.zeros((1, WIDTH))
    falling, times = np.empty(len(x), np.intp), np.empty(len(x))
    slope, left = 0.0, 0
    for i in range(len(x)):
        target[i] = x[i]
        free[i] = movable[i] and (x[i] > 0 or gradient[i] < 0)
        if free[i]:
            slope -= gradient[i] * gradient[i]
            _add(heading, 0, -gradient[i], history, i)
            if gradient[i] > 0:
                falling[left], times[left] = i, x[i] / gradient[i]
                left += 1
    for k in range(WIDTH):
        solved[0, k] = heading[0, k]
    _solve(middle, theta, solved)
    flattest = -EPSILON * theta * slope
    curvature = -theta * slope - _inner(solved, 0, heading, 0)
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
        _add(shift, 0, wait, heading, 0)
        for k in range(WIDTH):
            solved[0, k] = history[i, k]
        _solve(middle, theta, solved)
        slope += wait * curvature + g * g - theta * g * x[i] - g * _inner(solved, 0, shift, 0)
        curvature -= theta * g * g + 2 * g * _inner(solved, 0, heading, 0)
        curvature = max(flattest, curvature - g * g * _inner(solved, 0, history, i))
        _add(heading, 0, g, history, i)
    wait = max(-slope / curvature, 0.0)
    _add(shift, 0, wait, heading, 0)
    for i in range(len(x)):
        if free[i]:
            target[i] -= (time + wait) * gradient[i]
    return shift


@helper
def _take(step: Floats, chosen: Integers, x: Floats, gradient: Floats, target: Floats) -> None:
    """Project the step onto the bounds or, if that would lead uphill, stop at the first."""
    share, blocker, slope = 1.0, -1, 0.0
    for k in range(len(step)):
        i = chosen[k]
        slope += (max(target[i] + step[k], 0.0) - target[i]) * gradient[i]
        if step[k] < 0 and step[k] * share < -target[i]:
            share, blocker = -target[i] / step[k], i
    if blocker >= 0:
        for i in range(len(x)):
            slope += (target[i] - x[i]) * gradient[i]
        if slope <= 0:
            share, blocker = 1.0, -1
    for k in range(len(step)):
        i = chosen[k]
        target[i] = 0.0 if i == blocker else max(target[i] + share * step[k], 0.0)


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
def _add(out: Floats, row: int, scale: float, source: Floats, i: int) -> None:
    for k in range(WIDTH):
        out[row, k] += scale * source[i, k]


@helper
def _inner(a: Floats, row: int, b: Floats, i: int) -> float:
    total = 0.0
    for k in range(PAIRS):
        total += a[row, k] * b[i, k] + a[row, PAIRS + k] * b[i, PAIRS + k]
    return total
