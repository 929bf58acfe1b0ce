"""Our L-BFGS-B beside scipy's, on NOTEARS's objective written out plainly."""

import numpy as np
import pytest
from scipy.optimize import minimize

from harness.data import random_dag, random_weights, sample_linear
from harness.learning.continuous.matrices import covariance
from harness.learning.continuous.notears import _minimise


def objective(parts, moments, penalty, rho, alpha):
    size = len(moments)
    weights = np.subtract(*parts.reshape(2, size, size))
    rest, base = np.eye(size) - weights, np.eye(size) + weights**2 / size
    power = np.linalg.matrix_power(base, size - 1)
    h = np.trace(power @ base) - size
    value = np.trace(rest.T @ moments @ rest) / 2 + rho * h * h / 2 + alpha * h
    smooth = -moments @ rest + (rho * h + alpha) * 2 * power.T * weights
    return value + penalty * parts.sum(), np.ravel([penalty + smooth, penalty - smooth])


# The sizes reach the narrow, the wide and the sparse matrix products, with and without padding.
@pytest.mark.parametrize("size", [3, 8, 11, 34])
@pytest.mark.parametrize(("rho", "alpha"), [(0.0, 0.0), (1.0, 0.0), (10.0, 0.5)])
def test_it_stops_where_scipy_does(size, rho, alpha):
    truth = random_dag(size, size - 1, size)
    data = sample_linear(truth, random_weights(truth, size, high=0.6), 300, size).to_numpy()
    padded = covariance(data)
    movable = np.zeros((2, *padded.shape), dtype=bool)
    movable[:, :size, :size] = ~np.eye(size, dtype=bool)
    ours = np.zeros(movable.size)
    _minimise(ours, movable.ravel(), padded, (size, 0.1, rho, alpha))

    bounds = [(0, None if free else 0) for free in movable[:, :size, :size].ravel()]
    terms = np.cov(data.T, bias=True), 0.1, rho, alpha
    theirs = minimize(
        objective, np.zeros(len(bounds)), terms, method="L-BFGS-B", jac=True, bounds=bounds
    )
    assert theirs.nit > 3
    # Far closer than either is to the minimum, so they took the same steps.
    assert ours.reshape(movable.shape)[:, :size, :size].ravel() == pytest.approx(theirs.x, abs=1e-8)
