"""Each variable's fit under every subset of its possible parents."""

from __future__ import annotations

import math

import numpy as np

from harness.editions.sampler.chains import sum_subsets
from harness.editions.sampler.likelihood import Likelihood
from harness.editions.sampler.log_units import IMPOSSIBLE, Units, in_units
from harness.learning.edge_rules import EdgeRules


class FamilyTables:
    """`parents[child]` are its possible parents. Required ones stand apart, and are always in."""

    def __init__(self, likelihood: Likelihood, rules: EdgeRules, parents: list[list[int]]) -> None:
        self.rules, self.parents, self.credence = rules, parents, likelihood.credence
        size, self.width = len(parents), max(map(len, parents), default=0)
        self.bits = np.zeros((size, size), dtype=np.int64)
        self._fits = np.full((size, 1 << self.width), IMPOSSIBLE)
        for child, optional in enumerate(parents):
            self.bits[child, optional] = 1 << np.arange(len(optional))
            fits = likelihood.subsets(
                child, np.flatnonzero(rules.required[:, child]).tolist(), optional
            )
            self._fits[child, : len(fits)] = in_units(fits)
        if likelihood.faint:
            sum_subsets(
                self._fits, *in_units([math.log(likelihood.faint), math.log1p(-likelihood.faint)])
            )

    def weights(self, odds: Units) -> Units:
        """The fits, with the prior log-odds `odds[parent, child]` of each parent added."""
        each = np.zeros((len(odds), self.width), dtype=np.int64)
        for child, optional in enumerate(self.parents):
            each[child, : len(optional)] = odds[optional, child]
        priors = np.zeros_like(self._fits)
        for k in range(self.width):
            priors[:, 1 << k : 2 << k] = priors[:, : 1 << k] + each[:, k, None]
        return self._fits + priors
