"""The search direction of L-BFGS-B, for variables that may not fall below zero.

After Byrd, Lu, Nocedal and Zhu (1995) and Morales and Nocedal (2011).
"""

from __future__ import annotations

import numpy as np

from harness.learning.arrays import Floats, Integers
from harness.learning.compiling import helper
from harness.learning.continuous.curvature import (
    BOUND,
    FREE,
    WIDTH,
    Curvature,
    Flags,
    add_row,
    combine,
    factorise,
    inner,
    solve,
)

EPSILON = float(np.finfo(float).eps)


@helper
def aim(
    model: Curvature, theta: float, x: Floats, gradient: Floats, movable: Flags, target: Floats
) -> bool:
    """Set `target` to the model's minimum. False if the model has broken down."""
    changes, history, products, ages, free = model
    middle, reduced = np.empty((WIDTH, WIDTH)), np.empty((WIDTH, WIDTH))
    if not factorise(products, ages, theta, middle, np.bool_(False)):
        return False
    # Only a variable that is free, or was, needs any more thought.
    now_free, active, found = np.empty(len(x), np.bool_), np.empty(len(x), np.intp), np.uintp(0)
    for j in range(len(x)):
        target[j], now_free[j] = x[j], movable[j] & ((x[j] > 0) | (gradient[j] < 0))
    for j in range(len(x)):
        active[found] = j
        found += np.uintp(now_free[j] | free[j])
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
                    products[FREE, a, b] += share * history[i, b]
                    products[BOUND, a, b] -= share * history[i, b]
        chosen[count] = i
        count += free[i]
    if count == 0 or ages[0] == 0:
        return True
    if not factorise(products, ages, theta, reduced, np.bool_(True)):
        return False

    # Newton's step on the free variables, by the Sherman-Morrison-Woodbury formula.
    step, chosen = np.empty(len(x)), chosen[:count]
    solve(middle, theta, shift)
    for i in chosen:
        step[i] = inner(shift, history, i) - theta * (target[i] - x[i]) - gradient[i]
    sums = combine(history, chosen, step)
    solve(reduced, theta, sums)
    for i in chosen:
        step[i] = (step[i] + inner(sums, history, i) / theta) / theta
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
    heading = combine(history, moving[:count], gradient)
    for k in range(WIDTH):
        solved[0, k] = heading[0, k] = -heading[0, k]
    solve(middle, theta, solved)
    flattest = -EPSILON * theta * slope
    curvature = -theta * slope - inner(solved, heading, 0)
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
        add_row(shift, wait, heading, 0)
        for k in range(WIDTH):
            solved[0, k] = history[i, k]
        solve(middle, theta, solved)
        slope += wait * curvature + g * g - theta * g * x[i] - g * inner(solved, shift, 0)
        curvature -= theta * g * g + 2 * g * inner(solved, heading, 0)
        curvature = max(flattest, curvature - g * g * inner(solved, history, i))
        add_row(heading, g, history, i)
    wait = max(-slope / curvature, 0.0)
    add_row(shift, wait, heading, 0)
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
