"""DAGMA for linear models (Bello, Aragam and Ravikumar 2022), on its authors' schedule.

It follows a central path: each stage minimises `mu * (least squares + L1) + h` with Adam, where
h = -log det(sI - W*W) + d log s is zero just on DAGs, and then shrinks `mu`.
"""

from __future__ import annotations

import math

import numpy as np

from harness.learning.arrays import Floats
from harness.learning.compiling import compiled
from harness.learning.continuous.matrices import covariance, invert, multiply
from harness.learning.continuous.tiles import TILE

_STAGES = ((1.0, 30_000), (0.9, 30_000), (0.8, 30_000), (0.7, 30_000), (0.6, 60_000))
"""Each stage's s, and its most steps."""
_RATE = 3e-4
_BETA_1, _BETA_2 = 0.99, 0.999
_STEPS_A_CHECK = 1000
_TOLERANCE = 1e-6


def dagma(data: Floats, penalty: float = 0.03) -> Floats:
    """The weight of each edge from row to column, before any threshold."""
    moments, size = covariance(data), data.shape[1]
    weights, mu = np.zeros_like(moments), 1.0
    for s, steps in _STAGES:
        rate = _RATE
        while (found := _stage(moments, weights.copy(), mu, penalty, s, rate, steps)) is None:
            rate, s = rate / 2, s + 0.1
        weights, mu = found, mu * 0.1
    return weights[:size, :size]


def _stage(
    moments: Floats, weights: Floats, mu: float, penalty: float, s: float, rate: float, steps: int
) -> Floats | None:
    """The stage's minimum, or None if the weights left the region where h is defined."""
    adam, decay = np.zeros((3, *weights.shape)), np.ones(2)
    done, before = 0, math.inf
    while done < steps:
        due = _STEPS_A_CHECK - done % _STEPS_A_CHECK
        taken = _descend(moments, weights, adam, decay, mu, penalty, s, rate, due)
        done += taken
        if taken < due:
            if done == 0 or s <= 0.9:
                return None
            rate /= 2
            if rate <= 1e-16:
                return weights + 2 * rate * adam[2]
            weights += rate * adam[2]  # Take back half of the last step.
            continue
        now = _objective(moments, weights, mu, penalty, s)
        if abs(before - now) <= _TOLERANCE * abs(before) < math.inf:
            break
        before = now
    return weights


def _objective(moments: Floats, weights: Floats, mu: float, penalty: float, s: float) -> float:
    """It only decides when to stop, so its last bits, which BLAS sets, reach no weight."""
    identity = np.eye(len(weights))
    rest = identity - weights
    score = (rest * (moments @ rest)).sum() / 2 + penalty * np.abs(weights).sum()
    return mu * score - np.linalg.slogdet(identity - weights * weights / s)[1]


@compiled
def _descend(
    moments: Floats,
    weights: Floats,
    adam: Floats,
    decay: Floats,
    mu: float,
    penalty: float,
    s: float,
    rate: float,
    steps: int,
) -> int:
    """Take up to `steps` steps, and say how many. `adam` is both averages and the last step."""
    size = len(weights)
    inverse, fitted = np.empty((size, size)), np.empty((size, size))
    tall, wide = np.empty((size, TILE)), np.empty((TILE, size))
    w, mean, square, step = weights.ravel(), adam[0].ravel(), adam[1].ravel(), adam[2].ravel()
    barrier, predicted, observed = inverse.ravel(), fitted.ravel(), moments.ravel()
    for taken in range(steps):
        # Built transposed, as the gradient of h wants its inverse.
        for i in range(size):
            for j in range(size):
                inverse[i, j] = -weights[j, i] * weights[j, i]
            inverse[i, i] += s
        if not invert(inverse, tall, wide):
            return taken
        multiply(moments, weights, fitted)
        decay[0] *= _BETA_1
        decay[1] *= _BETA_2
        unbias_mean, unbias_square = 1 / (1 - decay[0]), 1 / (1 - decay[1])
        for i in range(len(w)):
            pull = penalty if w[i] > 0 else -penalty if w[i] < 0 else 0.0
            gradient = mu * (predicted[i] - observed[i] + pull) + 2 * w[i] * barrier[i]
            mean[i] = _BETA_1 * mean[i] + (1 - _BETA_1) * gradient
            square[i] = _BETA_2 * square[i] + (1 - _BETA_2) * gradient * gradient
        for i in range(len(w)):
            step[i] = mean[i] * unbias_mean / (math.sqrt(square[i] * unbias_square) + 1e-8)
            w[i] -= rate * step[i]
    return steps
