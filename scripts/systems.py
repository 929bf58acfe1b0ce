"""Random linear systems with a protected root S and an outcome Y that causes nothing."""

from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr

from harness import Graph
from harness.data import random_dag, random_weights

NODES, EDGES, TOLERANCE, JUST_ABOVE = 11, 19, 0.1, 0.105
# For each form of S: the value that each group passes on, its share, and the scale of its noise.
GROUPS = {
    "two groups": ([0, 1], [0.5, 0.5], [1, 1]),
    "four groups": ([0, 1, -1, 0.5], [0.4, 0.3, 0.2, 0.1], [1, 1, 1, 1]),
    "unequal variances": ([0, 1], [0.8, 0.2], [1, 2]),
}
_CHANCE_A_DEVIATION = 0.12


@dataclass
class System:
    """`form` is `Gaussian` or a key of `GROUPS`. `cut` makes Y binary: by its `sign`, or as a
    `chance` that is linear in its causes, so that its path effects are known exactly."""

    names: tuple[str, ...]
    weights: np.ndarray
    start: int
    end: int
    form: str
    cut: str | None

    @property
    def graph(self) -> Graph:
        return Graph(
            self.names, [(self.names[i], self.names[j]) for i, j in np.argwhere(self.weights)]
        )

    @property
    def totals(self) -> np.ndarray:
        return np.linalg.inv(np.eye(NODES) - self.weights)

    def deviation(self, with_start: bool = True) -> float:
        """Of Y, before any cut."""
        variances = np.ones(NODES)
        if self.form in GROUPS:
            values, shares, scales = map(np.array, GROUPS[self.form])
            variances[:] = shares @ scales**2
            variances[self.start] = shares @ values**2 - (shares @ values) ** 2
        variances[self.start] *= with_start
        return float(np.sqrt(self.totals[:, self.end] ** 2 @ variances))

    def standardised_effect(self) -> float:
        total = self.totals[self.start, self.end]
        if self.cut != "sign":
            return abs(total) / self.deviation()
        gap = ndtr(total / self.deviation(with_start=False)) - 0.5
        return abs(gap) / np.sqrt((0.5 + gap / 2) * (0.5 - gap / 2))

    def true_effect(self, group: str | None, path: list[str] | None = None) -> float:
        """Of a path, or in total, in Y's own units and against group 0."""
        effect = self.totals[self.start, self.end]
        if path:
            effect = np.prod(
                [self.weights[*map(self.names.index, edge)] for edge in pairwise(path)]
            )
        step = GROUPS[self.form][0][int(group[1:])] if group else 1
        return effect * step * (_CHANCE_A_DEVIATION / self.deviation() if self.cut else 1)

    def sample(self, rows: int, seed: int) -> pd.DataFrame:
        stream = np.random.RandomState([seed, rows])
        noise, groups = stream.standard_normal((rows, NODES)), None
        if self.form in GROUPS:
            values, shares, scales = map(np.array, GROUPS[self.form])
            groups = stream.choice(len(shares), rows, p=shares)
            noise *= scales[groups, None]
            noise[:, self.start] = values[groups]
        data = pd.DataFrame(noise @ self.totals, columns=self.names)
        protected, outcome = self.names[self.start], self.names[self.end]
        if groups is not None:
            data[protected] = np.array(["g0", "g1", "g2", "g3"])[groups]
        if self.cut == "sign":
            data[outcome] = data[outcome] > 0
        elif self.cut:
            chance = 0.5 + _CHANCE_A_DEVIATION * data[outcome] / self.deviation()
            data[outcome] = stream.random_sample(rows) < chance
        return data


def draw(case: str, seed: int, form: str = "Gaussian", cut: str | None = None) -> System:
    """A system that is `fair`, `unfair`, `just above` the tolerance, or `cancelling`."""
    for attempt in count():
        dag = random_dag(NODES, EDGES, [seed, attempt])
        weights = np.zeros((NODES, NODES))
        for edge, weight in random_weights(dag, [seed, attempt], low=0.3).items():
            weights[*map(dag.nodes.index, edge)] = weight
        caused, causing = weights.any(axis=0), weights.any(axis=1)
        stream = np.random.RandomState([seed, attempt])
        start, end = (
            stream.choice(np.flatnonzero(each)) for each in (causing & ~caused, caused & ~causing)
        )
        system = System(dag.nodes, weights, start, end, form, cut)
        joined = np.linalg.matrix_power(np.eye(NODES) + (weights != 0), NODES)[start, end] > 0
        if case == "fair" and not joined:
            return system
        if case == "just above" and not joined:
            weights[start, end] = system.deviation() * JUST_ABOVE / np.sqrt(1 - JUST_ABOVE**2)
            return system
        if case == "unfair" and system.standardised_effect() > TOLERANCE:
            return system
        if (
            case == "cancelling"
            and not weights[start, end]
            and system.standardised_effect() > TOLERANCE
        ):
            weights[start, end] = -system.totals[start, end]
            return system
    raise AssertionError
