"""Learn a graph from data and an adviser's votes, and learn how far to trust the adviser.

A pair that the adviser votes for is joined as voted, joined the other way or not joined. How
often each holds is estimated by expectation-maximisation, from the same data. So votes that the
data bear out come to weigh much, and votes that they do not come to weigh nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.editions.first.sampler.posterior import Families, Posterior
from harness.learning.arrays import Floats
from harness.learning.scores import Score

POSSIBLE_PARENTS = 10
ROUNDS = 4
# The first round trusts the votes. From a doubting start, a graph that fits as well with its
# arrows turned can win, and then seems to prove the adviser wrong.
_FIRST_AS_VOTED, _FIRST_REVERSED = 0.85, 0.04
_IMAGINED_VOTED_PAIRS, _IMAGINED_JOINED = 3.5, 2.5
_IMAGINED_DIRECTIONS = 20
_EDGES_A_VARIABLE = 1.0
_IMAGINED_SILENT_PAIRS = 10
# A vote makes a parent possible as if it brought this much log-likelihood.
_WORTH_OF_A_VOTE = 8.0


@dataclass(frozen=True)
class Trust:
    """The share of the voted pairs that are joined each way, and of the others that are joined."""

    as_voted: float
    reversed: float
    unvoted: float


@dataclass(frozen=True)
class Data:
    """A score that knows only some of the variables. Edges of the others neither gain nor lose."""

    score: Score | None
    columns: Sequence[int | None]
    """Each variable's column in the score."""
    most_parents: int
    faint: float

    def fit(self, child: int, parents: Sequence[int]) -> float:
        column = self.columns[child]
        if self.score is None or column is None:
            return 0.0
        known = (self.columns[parent] for parent in parents)
        return self.score.local(column, [each for each in known if each is not None])

    def relevance(self, child: int) -> Floats:
        """What each variable adds to the child's fit, alone or beside the best of the others."""
        best, column = np.zeros(len(self.columns)), self.columns[child]
        if self.score is None or column is None:
            return best
        gains = np.full(self.score.size, -np.inf)
        chosen: list[int] = []
        while len(chosen) <= self.most_parents:
            step = self.score.gains(column, tuple(sorted(chosen))).round(6)
            step[[column, *chosen]] = -np.inf
            gains = np.maximum(gains, step)
            if step.max() <= 0:
                break
            chosen.append(int(step.argmax()))
        best[[each is not None for each in self.columns]] = gains
        return best


def weigh(
    data: Data, votes: Floats, seed: int, leaning: Floats | None = None
) -> tuple[Posterior, Trust]:
    """`votes[i, j]` is the share of the votes for i → j; `leaning` adds to its log-weight."""
    size = len(votes)
    parents = [_possible_parents(data, votes, child) for child in range(size)]
    families = Families(parents, data.fit, data.most_parents, data.faint)
    # A majority counts nearly in full and a minority hardly at all. Opposite votes cancel.
    belief = votes**3 / (votes**3 + (1 - votes) ** 3)
    support = np.maximum(belief - belief.T, 0)
    trust = Trust(_FIRST_AS_VOTED, _FIRST_REVERSED, _usual_density(size))
    for _ in range(ROUNDS):
        prior = _prior(trust, support) + (0 if leaning is None else leaning)
        posterior, used = Posterior(families, prior, seed), trust
        trust = _trust(posterior.edges(), support)
    return posterior, used


def _possible_parents(data: Data, votes: Floats, child: int) -> list[int]:
    merit = np.clip(data.relevance(child), -_WORTH_OF_A_VOTE / 2, None)
    merit = np.sign(merit) * np.sqrt(np.abs(merit) * 2)
    merit += _WORTH_OF_A_VOTE * (votes[:, child] + votes[child] / 4)
    ranked = np.argsort(-merit.round(6), kind="stable").tolist()
    return sorted([each for each in ranked if each != child][:POSSIBLE_PARENTS])


def _usual_density(size: int) -> float:
    return min(_EDGES_A_VARIABLE / max(size - 1, 1), 0.25)


def _trust(edges: Floats, support: Floats) -> Trust:
    as_voted, reversed_ = float((edges * support).sum()), float((edges.T * support).sum())
    joined = (as_voted + reversed_ + _IMAGINED_JOINED) / (support.sum() + _IMAGINED_VOTED_PAIRS)
    # Data show which pairs are joined more surely than which way. So an adviser who is right
    # about the first is presumed right about the second, until many reversals say otherwise.
    presumed = _IMAGINED_DIRECTIONS * min(1 - joined, 0.5)
    backwards = (reversed_ + presumed) / (as_voted + reversed_ + _IMAGINED_DIRECTIONS)
    silence = (1 - support - support.T) * ~np.eye(len(edges), dtype=bool)
    unvoted = (edges * silence).sum() + _usual_density(len(edges)) * _IMAGINED_SILENT_PAIRS
    return Trust(
        float(joined * (1 - backwards)),
        float(joined * backwards),
        float(unvoted / (silence.sum() / 2 + _IMAGINED_SILENT_PAIRS)),
    )


def _prior(trust: Trust, support: Floats) -> Floats:
    # An edge fits half of all orders and its absence fits all, hence the twos.
    apart = 1 - trust.as_voted - trust.reversed
    voted, opposed = np.log(2 * np.array([trust.as_voted, trust.reversed]) / apart)
    silent = np.log(trust.unvoted / (1 - trust.unvoted))
    return silent + support * (voted - silent) + support.T * (opposed - silent)
