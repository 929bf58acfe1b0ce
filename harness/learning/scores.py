"""Decomposable scores: a DAG's score is the sum of one term a variable. Higher is better."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from harness.learning.arrays import (
    NO_VARIANCE,
    Floats,
    Integers,
    correlation,
    renumbered,
    state_codes,
)


class Score(ABC):
    """A score on one data set, in units of log-likelihood."""

    def __init__(self, data: Floats) -> None:
        self.rows, self.size = data.shape
        self._known: dict[tuple[int, tuple[int, ...]], float] = {}

    def local(self, child: int, parents: Iterable[int] = ()) -> float:
        """The term of `child` when it has these parents. Each is worked out once."""
        key = child, tuple(sorted(parents))
        if key not in self._known:
            self._known[key] = self._local(*key)
        return self._known[key]

    def total(self, edges: Iterable[tuple[int, int]]) -> float:
        """The score of the DAG with these (cause, effect) edges."""
        parents: list[set[int]] = [set() for _ in range(self.size)]
        for cause, effect in edges:
            parents[effect].add(cause)
        return sum(self.local(child, family) for child, family in enumerate(parents))

    @abstractmethod
    def gains(self, child: int, parents: tuple[int, ...]) -> Floats:
        """For every variable at once, how far the term rises if it joins `parents`.

        The entries of `child` and of `parents` themselves mean nothing.
        """

    @abstractmethod
    def _local(self, child: int, parents: tuple[int, ...]) -> float: ...


class _GaussianScore(Score):
    """Columns are standardised, so that units do not matter. `ridge` adds to each variance."""

    def __init__(self, data: Floats, ridge: float = 0.0) -> None:
        super().__init__(data)
        self._correlation = correlation(data) + ridge * np.eye(self.size)
        self._factors: dict[tuple[int, ...], tuple[Floats, Floats]]
        self._factors = {(): (np.empty((0, self.size)), np.full(self.size, 1 + ridge))}

    def _variances_with_each(self, child: int, parents: tuple[int, ...]) -> Floats:
        """What is left of the child's variance, given `parents` and each other variable in turn."""
        loadings, variances = self._factor(parents)
        covariances = self._correlation[child] - loadings[:, child] @ loadings
        return np.maximum(variances[child] - covariances * covariances / variances, NO_VARIANCE)

    def _factor(self, given: tuple[int, ...]) -> tuple[Floats, Floats]:
        """The Cholesky rows of `given`, and every variable's variance once they are known."""
        if given not in self._factors:
            loadings, variances = self._factor(given[:-1])
            last = given[-1]
            if variances[last] > NO_VARIANCE:
                row = self._correlation[last] - loadings[:, last] @ loadings
                row /= math.sqrt(variances[last])
                loadings = np.concatenate((loadings, row[None]))
                variances = np.maximum(variances - row * row, NO_VARIANCE)
            if len(self._factors) * self.size > _MOST_CACHED_VALUES:
                self._factors = {(): self._factors[()]}
            self._factors[given] = loadings, variances
        return self._factors[given]


class GaussianBic(_GaussianScore):
    """BIC of a linear-Gaussian model."""

    def __init__(self, data: Floats) -> None:
        super().__init__(data)
        self._penalty = math.log(self.rows) / 2

    def gains(self, child: int, parents: tuple[int, ...]) -> Floats:
        shrinkage = self._factor(parents)[1][child] / self._variances_with_each(child, parents)
        return np.log(shrinkage) * (self.rows / 2) - self._penalty

    def _local(self, child: int, parents: tuple[int, ...]) -> float:
        variance = self._factor(parents)[1][child]
        return -self.rows / 2 * (1 + math.log(variance)) - self._penalty * (len(parents) + 1)


class GaussianEvidence(_GaussianScore):
    """The BGe marginal likelihood (Geiger and Heckerman, 2002), with a unit prior scale matrix.

    BIC charges every parent alike. This charges less for one that the other parents nearly
    determine, as the data then say little about its weight.
    """

    _PRIOR_FREEDOM = 3

    def __init__(self, data: Floats) -> None:
        self._freedom = len(data) - 1
        super().__init__(data, ridge=1 / self._freedom)

    def gains(self, child: int, parents: tuple[int, ...]) -> Floats:
        spread = self._log_spread(parents) + np.log(self._factor(parents)[1] * self._freedom)
        constant, slope = self._coefficients(len(parents) + 1)
        left = np.log(self._variances_with_each(child, parents) * self._freedom)
        return constant - slope * left - spread / 2 - self.local(child, parents)

    def _local(self, child: int, parents: tuple[int, ...]) -> float:
        constant, slope = self._coefficients(len(parents))
        left = math.log(self._factor(parents)[1][child] * self._freedom)
        return constant - slope * left - self._log_spread(parents) / 2

    def _coefficients(self, parent_count: int) -> tuple[float, float]:
        before = (self._PRIOR_FREEDOM + parent_count + 1) / 2
        after = before + self._freedom / 2
        return math.lgamma(after) - math.lgamma(before), after

    def _log_spread(self, given: tuple[int, ...]) -> float:
        """The log-determinant of these variables' posterior scale matrix."""
        return sum(
            math.log(self._factor(given[:index])[1][variable] * self._freedom)
            for index, variable in enumerate(given)
        )


_MOST_CACHED_VALUES = 1_000_000


class _CountScore(Score):
    """A score of discrete data that depends on the counts of each family's states."""

    def __init__(self, data: Floats) -> None:
        super().__init__(data)
        self._codes, self._states = state_codes(data)
        # Every state of every variable has a slot, so that one count serves all candidates.
        self._first_slot = np.cumsum(self._states) - self._states
        self._slots = self._codes + self._first_slot[:, None]
        self._slot_owner = np.repeat(np.arange(self.size), self._states)

    def gains(self, child: int, parents: tuple[int, ...]) -> Floats:
        strata, cells = self._groups(child, parents)
        configurations = self._configurations(parents) * self._states.astype(float)
        states = int(self._states[child])
        fit = self._fit_by_candidate(cells, configurations * states)
        fit -= self._fit_by_candidate(strata, configurations)
        cost = self._cost(len(parents) + 1, configurations * (states - 1))
        return fit - cost - self.local(child, parents)

    def _local(self, child: int, parents: tuple[int, ...]) -> float:
        strata, cells = self._groups(child, parents)
        configurations, states = self._configurations(parents), int(self._states[child])
        fit = self._fit(np.bincount(cells), configurations * states).sum()
        fit -= self._fit(np.bincount(strata), configurations).sum()
        return float(fit - self._cost(len(parents), configurations * (states - 1)))

    def _configurations(self, parents: tuple[int, ...]) -> float:
        return math.prod(float(self._states[parent]) for parent in parents)

    def _groups(self, child: int, parents: tuple[int, ...]) -> tuple[Integers, Integers]:
        """Each row's group by its parents' states, and by those and the child's."""
        groups, count = np.zeros(self.rows, dtype=np.intp), 1
        for variable in (*parents, child):
            strata, states = groups, int(self._states[variable])
            groups, count = renumbered(groups * states + self._codes[variable], count * states)
        return strata, groups

    def _fit_by_candidate(self, groups: Integers, possible: Floats) -> Floats:
        """The summed `_fit` of `groups` when split further by each variable in turn."""
        width = len(self._slot_owner)
        keys = (self._slots + groups * width).ravel()
        if (groups.max() + 1) * width > 8 * keys.size:
            seen, counts = np.unique(keys, return_counts=True)
        else:
            counts = np.bincount(keys)
            seen = np.flatnonzero(counts)
            counts = counts[seen]
        owners = self._slot_owner[seen % width]
        return np.bincount(owners, self._fit(counts, possible[owners]), self.size).astype(float)

    @abstractmethod
    def _fit(self, counts: Integers, possible: Floats | float) -> Floats:
        """The terms of the observed groups, out of `possible` ones."""

    @abstractmethod
    def _cost(self, parent_count: int, parameters: Floats | float) -> Floats | float: ...


class BDeu(_CountScore):
    """BDeu as causal-learn sets it: one imagined row, and one parent expected a variable."""

    def _fit(self, counts: Integers, possible: Floats | float) -> Floats:
        from scipy.special import gammaln

        return gammaln(counts + 1 / possible) - gammaln(1 / possible)

    def _cost(self, parent_count: int, parameters: Floats | float) -> Floats | float:
        # With two variables the prior would make the one edge certain, so even odds stand in.
        others = max(self.size - 1, 2)
        return parent_count * math.log(others) - (others - parent_count) * math.log1p(-1 / others)


class DirichletEvidence(_CountScore):
    """The BDeu marginal likelihood alone, for a search that brings its own prior on edges."""

    def __init__(self, data: Floats, imagined_rows: float) -> None:
        super().__init__(data)
        self._imagined_rows = imagined_rows

    def _fit(self, counts: Integers, possible: Floats | float) -> Floats:
        from scipy.special import gammaln

        each = self._imagined_rows / possible
        return gammaln(counts + each) - gammaln(each)

    def _cost(self, parent_count: int, parameters: Floats | float) -> Floats | float:
        return 0.0
