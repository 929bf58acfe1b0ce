"""NOTEARS for linear models (Zheng et al. 2018), at gcastle's settings.

An augmented Lagrangian drives h = trace((I + W*W / d)^d) - d (Yu et al. 2019) to zero. Each
weight is a positive part less a negative one, which makes the L1 penalty smooth for L-BFGS-B.
"""

from __future__ import annotations

import math

import numpy as np

from harness.learning.arrays import Floats, Integers
from harness.learning.compiling import compiled, helper
from harness.learning.continuous.curvature import Flags, no_curvature, remember
from harness.learning.continuous.lbfgsb import EPSILON, aim
from harness.learning.continuous.line_search import advance, begin
from harness.learning.continuous.matrices import covariance, dot, multiply, multiply_packed, pack
from harness.learning.continuous.tiles import SPARSE_LANES

_ROUNDS, _ACYCLIC, _LARGEST_RHO = 100, 1e-8, 1e16
# scipy's rules for stopping. Where the search stops decides which local minimum it ends in.
_FLAT, _STALLED, _EVALUATIONS, _TRIALS = 1e-5, 1e7 * EPSILON, 15_000, 20

RecordingSettings = tuple[int, float, float, float]
"""The number of variables, the L1 penalty, rho and alpha."""


def notears(data: Floats, penalty: float = 0.1) -> Floats:
    """The weight of each edge from row to column, before any threshold."""
    moments, size = covariance(data), data.shape[1]
    movable = np.zeros((2, *moments.shape), dtype=bool)
    movable[:, :size, :size] = ~np.eye(size, dtype=bool)
    parts, rho, alpha, h = np.zeros(movable.size), 1.0, 0.0, math.inf
    for _ in range(_ROUNDS):
        while rho < _LARGEST_RHO:
            found = parts.copy()
            new_h = _minimise(found, movable.ravel(), moments, (size, float(penalty), rho, alpha))
            if new_h <= h / 4:
                break
            rho *= 10
        parts, h = found, new_h
        alpha += rho * h
        if h <= _ACYCLIC or rho >= _LARGEST_RHO:
            break
    positive, negative = parts.reshape(movable.shape)
    return (positive - negative)[:size, :size]


@compiled
def _minimise(x: Floats, movable: Flags, moments: Floats, terms: RecordingSettings) -> float:
    """Move `x` to a minimum of the Lagrangian, and return h there."""
    count = len(x)
    room = np.zeros((6, len(moments), len(moments)))
    places = np.zeros((len(moments), len(moments) + 1), np.intp)
    model = no_curvature(count)
    gradient, new_gradient = np.zeros(count), np.zeros(count)
    target, direction, trial = np.zeros(count), np.zeros(count), np.zeros(count)
    value, h = _lagrangian(x, moments, terms, room, places, gradient)
    theta, evaluations, first = 1.0, 1, True
    while evaluations <= _EVALUATIONS and not _is_flat(x, gradient, movable):
        accepted = False
        if aim(model, theta, x, gradient, movable, target):
            longest = 1.0 if first else 1e10
            for i in range(count):
                direction[i] = target[i] - x[i]
                if direction[i] * longest < -x[i]:
                    longest = -x[i] / direction[i]
            start = (0.0, value, dot(gradient, direction))
            step = min(1 / math.sqrt(dot(direction, direction)), 1.0) if first else 1.0
            search = begin(start, step, longest)
            for _ in range(_TRIALS if start[2] < 0 else 0):
                for i in range(count):
                    trial[i] = target[i] if step == 1 else max(x[i] + step * direction[i], 0.0)
                new_value, new_h = _lagrangian(trial, moments, terms, room, places, new_gradient)
                evaluations += 1
                slope = dot(new_gradient, direction)
                search, next_step = advance(search, start, (step, new_value, slope), longest)
                if next_step < 0:
                    accepted = math.isfinite(new_value)
                    break
                step = next_step
        if not accepted:
            if model.ages[0] == 0:
                break
            model.ages.fill(0)  # Start again from steepest descent.
            theta = 1.0
            continue
        change = target  # Its room is spare until the next direction is sought.
        for i in range(count):
            direction[i] *= step
            change[i] = new_gradient[i] - gradient[i]
        for i in range(count):
            x[i], gradient[i] = trial[i], new_gradient[i]
        stalled = value - new_value <= _STALLED * max(abs(value), abs(new_value), 1.0)
        value, h, first = new_value, new_h, False
        if stalled:
            break
        if slope - start[2] > -EPSILON * start[2]:
            theta = dot(change, change) / ((slope - start[2]) * step)
            remember(model, direction, change)
    return h


@helper
def _is_flat(x: Floats, gradient: Floats, movable: Flags) -> bool:
    for i in range(len(x)):  # noqa: SIM110 (numba compiles no generator)
        if movable[i] and abs(min(x[i], gradient[i])) > _FLAT:
            return False
    return True


@helper
def _lagrangian(
    x: Floats,
    moments: Floats,
    terms: RecordingSettings,
    room: Floats,
    places: Integers,
    gradient: Floats,
) -> tuple[float, float]:
    """Its value and h. The gradient is written into `gradient`."""
    size, penalty, rho, alpha = terms
    weights, fitted, base, power, spare = room[0], room[1], room[2], room[3], room[4]
    packed = room[5]
    padded, half = len(moments), moments.size
    w, predicted, observed = weights.ravel(), fitted.ravel(), moments.ravel()
    positive, negative = x[:half], x[half:]
    for i in range(half):
        w[i] = positive[i] - negative[i]
    multiply(moments, weights, fitted)
    loss = dot(w, predicted) / 2 - dot(w, observed)
    for i in range(size):
        for j in range(size):
            base[i, j] = power[i, j] = weights[i, j] * weights[i, j] / size
        base[i, i] = power[i, i] = 1.0
        loss += moments[i, i] / 2
    is_large = padded >= SPARSE_LANES  # The L1 penalty leaves most weights at exactly 0.
    if is_large:
        pack(base, packed, places)
    bit, exponent = 1, 1
    while 2 * bit < size:
        bit *= 2
    while exponent < size - 1:
        # Square, or multiply once more by the base, as the bits of the exponent say.
        squares = exponent == (size - 1) // bit
        if is_large and (exponent == 1 or not squares):
            multiply_packed(packed, places, power, spare)
        else:
            multiply(power if squares else base, power, spare)
        power, spare = spare, power
        exponent, bit = (2 * exponent, bit // 2) if squares else (exponent + 1, bit)
    h = total = 0.0
    for i in range(size):
        cycles = lengths = 0.0
        for j in range(size):
            spare[i, j] = power[j, i]  # The gradient of h wants the transpose.
            cycles += power[j, i] * base[i, j]
            lengths += positive[i * padded + j] + negative[i * padded + j]
        h, total = h + (cycles - 1), total + lengths
    pressure, walks = 2 * (rho * h + alpha), spare.ravel()
    up, down = gradient[:half], gradient[half:]
    for i in range(half):
        smooth = predicted[i] - observed[i] + pressure * walks[i] * w[i]
        up[i], down[i] = penalty + smooth, penalty - smooth
    return loss + rho * h * h / 2 + alpha * h + penalty * total, h
