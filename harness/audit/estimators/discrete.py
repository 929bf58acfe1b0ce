"""The paper's discrete effects: TE, NDE and NIE from logistic models of two-valued columns."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from harness.audit.estimators.design import Floats
from harness.audit.result import DiscreteEffects
from harness.graph.dags import Dag

if TYPE_CHECKING:
    import pandas as pd

MOST_MEDIATORS_ENUMERATED = 14
_DRAWS = 2**15
_RIDGE = 1e-3  # Keeps coefficients finite when 100 rows separate perfectly.


def discrete_effects(data: pd.DataFrame, dag: Dag, protected: str, outcome: str) -> DiscreteEffects:
    """NDE = E[Y(1, M(0))] - E[Y(0, M(0))], NIE = E[Y(1, M(1))] - E[Y(1, M(0))], and their sum."""
    nodes = dag.between(protected, outcome)
    if not nodes:
        return {"te": 0.0, "nde": 0.0, "nie": 0.0}
    table = np.array([two_valued(data[node].to_numpy(dtype=float)) for node in nodes])
    if table[0].min() == table[0].max():
        return {"te": 0.0, "nde": 0.0, "nie": 0.0}
    models = []
    for index, node in enumerate(nodes[1:], 1):
        parents = [i for i in range(index) if (nodes[i], node) in dag.edges]
        coefficients = np.zeros(index + 1)
        coefficients[[0, *(i + 1 for i in parents)]] = _logistic(table[parents], table[index])
        models.append(coefficients)

    def mean_outcome(protected_value: float, world: tuple[Floats, Floats]) -> float:
        states, chances = world
        states[1] = protected_value
        return float(chances @ expit(models[-1] @ states))

    untreated, treated = (_mediators(models[:-1], value) for value in (0.0, 1.0))
    crossed = mean_outcome(1.0, untreated)
    nde, nie = crossed - mean_outcome(0.0, untreated), mean_outcome(1.0, treated) - crossed
    return {"te": nde + nie, "nde": nde, "nie": nie}


def two_valued(values: Floats) -> Floats:
    """1 above the median. If the median is also the maximum, 1 at the maximum."""
    median, top = np.median(values), values.max()
    return (values > median if median < top else values == top).astype(float)


def _mediators(models: list[Floats], protected_value: float) -> tuple[Floats, Floats]:
    """States of (1, S, mediators), one a column, and their chances: all of them, or a sample."""
    exact = len(models) <= MOST_MEDIATORS_ENUMERATED
    count = 2 ** len(models) if exact else _DRAWS
    states = np.ones((len(models) + 2, count))
    states[1] = protected_value
    chances = np.full(count, 1.0 if exact else 1 / count)
    stream = None if exact else np.random.RandomState(0)
    for index, coefficients in enumerate(models):
        chance = expit(coefficients @ states[: index + 2])
        if stream is None:
            on = states[index + 2] = np.arange(count) >> index & 1
            chances *= np.where(on, chance, 1 - chance)
        else:
            states[index + 2] = stream.random_sample(count) < chance
    return states, chances


def _logistic(predictors: Floats, response: Floats) -> Floats:
    """Newton's method, with a step that is halved until it helps."""
    x = np.vstack([np.ones(len(response)), predictors])
    counts = np.ones(len(response))
    if len(x) < 20 and len(response) > 2 ** len(x):
        # Equal rows are fitted once, so a long table costs little more than a short one.
        keys = (2.0 ** np.arange(len(predictors)) @ predictors).astype(int)
        counts = np.bincount(keys).astype(float)
        response = np.bincount(keys, response).astype(float)
        bits = np.arange(len(counts)) >> np.arange(len(predictors))[:, None] & 1
        x = np.vstack([np.ones(len(counts)), bits])

    def loss(beta: Floats) -> float:
        score = beta @ x
        return float(counts @ np.logaddexp(0, score) - response @ score + _RIDGE * beta @ beta / 2)

    beta, ridge = np.zeros(len(x)), _RIDGE * np.eye(len(x))
    current = loss(beta)
    for _ in range(100):
        chance = expit(beta @ x)
        curvature = (x * (counts * chance * (1 - chance))) @ x.T + ridge
        step = np.linalg.solve(curvature, x @ (response - counts * chance) - _RIDGE * beta)
        if np.abs(step).max() < 1e-6:
            return beta + step
        while (trial := loss(beta + step)) > current * (1 + 1e-12):
            step /= 2
        beta, current = beta + step, trial
    return beta
