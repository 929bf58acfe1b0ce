"""Choose the few possible parents of each variable, whose every subset the sampler weighs."""

from __future__ import annotations

import numpy as np

from harness.editions.sampler.families import FamilyTables
from harness.editions.sampler.likelihood import Likelihood
from harness.editions.sampler.order_sample import GraphPrior, OrderSample
from harness.learning.arrays import Floats, Integers, Pattern
from harness.learning.edge_rules import EdgeRules

SHORTEST_LIST, LONGEST_LIST = 10, 13
_SUBSETS_IN_ALL = 1 << 18
_REVISIONS, _GREEDY_STEPS = 3, 5
# Merit is about a z-score. A vote the other way, which is seldom right, brings a quarter as much.
_WORTH_OF_A_VOTE, _WORTH_OF_AN_EDGE, _WORTH_OF_A_GREEDY_STEP = 8.0, 20.0, 2.0


def shortlisted(
    likelihood: Likelihood, rules: EdgeRules, votes: Floats, offered: Pattern, seed: int
) -> FamilyTables:
    """The tables of the most promising `offered` parents. `votes[i, j]` speaks for i -> j.

    The first lists miss parents that matter only beside others, so they are revised by the graphs
    that they lead to.
    """
    size = len(votes)
    options = [np.flatnonzero(column) for column in (offered & ~rules.required).T]
    affordable = (_SUBSETS_IN_ALL // size).bit_length() - 1 if likelihood.is_cheap else 0
    length = min(max(affordable, SHORTEST_LIST), LONGEST_LIST)

    def tables(given: Pattern, favour: Floats) -> FamilyTables:
        lists = []
        for child, each in enumerate(options):
            if len(each) > length:
                merit = _merit(likelihood, child, each, given[:, child]) + favour[each, child]
                each = each[np.argsort(-merit.round(3), kind="stable")[:length]]
            lists.append(sorted(each.tolist()))
        return FamilyTables(likelihood, rules, lists)

    voted = _WORTH_OF_A_VOTE * (votes + votes.T / 4)
    families = tables(rules.required, voted)
    sparse = GraphPrior(np.full((size, size), np.log(3 / size)), np.zeros((size, size)))
    for _ in range(_REVISIONS if max(map(len, options)) > length else 0):
        chances = OrderSample(families, sparse, seed).edges()
        families = tables(chances > 0.5, voted + _WORTH_OF_AN_EDGE * (chances + chances.T))
    return families


def _merit(likelihood: Likelihood, child: int, options: Integers, given: Pattern) -> Floats:
    """What each option adds to the `given` parents, or to those and the best of the others."""
    chosen, best = given.copy(), np.where(given[options], 0, -np.inf)
    for _ in range(_GREEDY_STEPS):
        gains = likelihood.gains(child, np.flatnonzero(chosen).tolist())[options].round(3)
        gains[chosen[options]] = -np.inf
        best = np.maximum(best, gains)
        if gains.max() <= 0:
            break
        chosen[options[gains.argmax()]] = True
    # In a large sample nearly everything correlates, which must not outweigh all else.
    damped = np.minimum(np.sign(best) * np.sqrt(2 * np.abs(best)), 4 + np.log1p(np.abs(best)) / 2)
    return np.where((chosen & ~given)[options], damped + _WORTH_OF_A_GREEDY_STEP, damped)
