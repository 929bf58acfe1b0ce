"""Priors on graphs that take an adviser's causal orders, or its claimed edges, on trust.

Real models seldom have an edge backwards, but often take an indirect cause for a direct one. So
what advice says of order and what it says of adjacency are trusted apart.
"""

from __future__ import annotations

from itertools import combinations

import numpy as np

from harness.editions.sampler.trust import AdvicePrior, PairKinds
from harness.learning.arrays import Floats, Integers, Pattern

_EDGES_A_VARIABLE, _IMAGINED_PAIRS = 1.3, 10.0

# The chance that orders are worthless, if they agree wholly with each other, and if not at all.
_WORTHLESS_ORDERS = 0.25, 0.6
# For a fair adviser and a good one: the `lead` of a pair times the number of variables, and the
# `arrows` of a sure answer about one direction.
_LEVELS = (6.5, 0.6), (18.0, 0.8)
_NEAR = 0.25

# The kinds of pair, each with its odds of being joined against those of an unmentioned pair.
_UNMENTIONED, _IMPLIED, _MINORITY, _LONG_SHORTCUT, _SHORTCUT, _DIRECT = range(6)
_ODDS = np.array([1.0, 1.0, 2.0, 8.0, 16.0, 40.0])
_FIRMNESS = np.array([10.0, 10.0, 6.0, 4.0, 4.0, 4.0])
_LONG = 3
_CLAIMED_ARROW, _IMPLIED_ARROW = 0.9, 0.65
# The chances that claims tell of nothing, of order alone, of adjacency alone, and of both.
_CLAIMS_TELL = 0.2, 0.15, 0.05, 0.6


def without_advice(size: int, chance: float = 1.0) -> AdvicePrior:
    nothing = np.zeros((size, size))
    return AdvicePrior(chance, _alike(nothing.astype(np.intp), 1), nothing, nothing)


def self_agreement(before: Floats) -> float:
    """The share of the mean answer that is no noise, by the Spearman-Brown formula.

    `before[k, i, j]` runs from 1, if the k-th answer put i before j, to -1.
    """
    own = float((before * before).sum())
    shared = 2 * sum(float((first * second).sum()) for first, second in combinations(before, 2))
    if len(before) < 2 or shared <= 0:
        return 0.5 if len(before) == 1 and own else 0.0
    return round(shared * len(before) / ((len(before) - 1) * (own + shared)), 3)


def priors_from_orders(before: Floats, directions: Floats) -> list[AdvicePrior]:
    """`before` is as for `self_agreement`; `directions[i, j]` is 1 for a sure answer of i -> j."""
    size, agreement = len(directions), self_agreement(before)
    if not agreement and not directions.any():
        return [without_advice(size)]
    mean = before.mean(axis=0) if agreement else np.zeros((size, size))
    spread = np.sqrt((mean * mean).sum() / (size * (size - 1))) or 1.0
    consensus, place = mean * agreement / spread, mean.sum(axis=1).round(6) / 2
    # In a deep graph, edges join variables that stand near each other in the order.
    pairs = _alike((np.abs(place - place[:, None]) < _NEAR * size).astype(np.intp), 2)
    worthless = float(np.interp(agreement, (1e-9, 1), _WORTHLESS_ORDERS[::-1]))
    return [without_advice(size, worthless)] + [
        AdvicePrior(
            (1 - worthless) / len(_LEVELS), pairs, arrow * directions, lead / size * consensus
        )
        for lead, arrow in _LEVELS
    ]


def priors_from_claims(votes: Floats) -> list[AdvicePrior]:
    """`votes[i, j]` is the share of the adviser's answers that claimed the edge i -> j."""
    size, votes = len(votes), votes.round(6)
    if not votes.any():
        return [without_advice(size)]
    claimed = votes + votes.T >= 0.5
    upstream = _upstream(votes, claimed & (votes > votes.T))
    between = upstream.astype(np.intp) @ upstream.astype(np.intp)
    between, implied = between + between.T, upstream | upstream.T
    kind = np.select(
        [
            claimed & (between == 0),
            claimed & (between < _LONG),
            claimed,
            votes + votes.T > 0,
            implied,
        ],
        [_DIRECT, _SHORTCUT, _LONG_SHORTCUT, _MINORITY, _IMPLIED],
        _UNMENTIONED,
    )
    said = (votes - votes.T) / np.maximum(votes + votes.T, 0.5)
    arrows = np.where(
        claimed, _CLAIMED_ARROW * said, _IMPLIED_ARROW * (upstream * 1.0 - upstream.T)
    )
    arrows = np.where(claimed | implied, arrows, _IMPLIED_ARROW * said)
    plain, kinds = without_advice(size), PairKinds(kind, _expected_rates(kind), _FIRMNESS)
    heeded = [(pairs, each) for pairs in (plain.pairs, kinds) for each in (plain.arrows, arrows)]
    return [
        AdvicePrior(chance, pairs, each, plain.lead)
        for chance, (pairs, each) in zip(_CLAIMS_TELL, heeded, strict=True)
    ]


def _usual_rate(size: int) -> float:
    return min(2 * _EDGES_A_VARIABLE / max(size - 1, 1), 0.5)


def _alike(kind: Integers, count: int) -> PairKinds:
    return PairKinds(kind, np.full(count, _usual_rate(len(kind))), np.full(count, _IMAGINED_PAIRS))


def _expected_rates(kind: Integers) -> Floats:
    """Rates that give the usual number of edges, so each claim counts for less in a flood."""
    pairs = np.bincount(kind[np.triu_indices(len(kind), 1)], minlength=len(_ODDS))
    odds = _ODDS * 2.0 ** (np.arange(-160, 40)[:, None] / 8)
    rates = (odds / (1 + odds)).round(9)
    return rates[
        np.abs((rates * pairs).sum(axis=1) - _usual_rate(len(kind)) * pairs.sum()).argmin()
    ]


def _upstream(votes: Floats, claims: Pattern) -> Pattern:
    """Whether a chain of claims leads from i to j, without the least-voted claim of any cycle."""
    net = claims.sum(axis=1) - claims.sum(axis=0)
    causes, effects = np.nonzero(claims)
    reach = np.eye(len(votes), dtype=bool)
    for index in np.lexsort((net[effects] - net[causes], -votes[causes, effects])):
        cause, effect = causes[index], effects[index]
        if not reach[effect, cause]:
            reach[reach[:, cause]] |= reach[effect]
    return reach & ~np.eye(len(votes), dtype=bool)
