"""Learn a graph from data and an adviser's votes, and learn how far to trust the adviser.

A pair that the adviser votes for is joined as voted, joined the other way or not joined. How
often each holds is estimated by expectation-maximisation, from the same data. So votes that the
data bear out come to weigh much, and votes that they do not come to weigh nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.learning.arrays import Floats
from harness.learning.orders import Families, Posterior
from harness.learning.scores import Score

POSSIBLE_PARENTS = 10
ROUNDS = 4
# What is believed of a voted pair before the data: as voted, reversed, not joined.
IMAGINED_PAIRS = (2.0, 0.5, 1.0)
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
    families = Families(parents, data.fit, data.most_parents)
    # Votes that agree count for more than their number, and opposite votes cancel.
    support = np.maximum(votes**2 - votes.T**2, 0)
    trust = _trust(np.zeros_like(votes), np.zeros_like(votes), counted=False)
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


def _trust(edges: Floats, support: Floats, counted: bool = True) -> Trust:
    size = len(edges)
    pairs = support.sum() + sum(IMAGINED_PAIRS)
    silence = (1 - support - support.T) * ~np.eye(size, dtype=bool) * counted
    usual = min(_EDGES_A_VARIABLE / max(size - 1, 1), 0.25)
    joined = (edges * silence).sum() + usual * _IMAGINED_SILENT_PAIRS
    return Trust(
        float(((edges * support).sum() + IMAGINED_PAIRS[0]) / pairs),
        float(((edges.T * support).sum() + IMAGINED_PAIRS[1]) / pairs),
        float(joined / (silence.sum() / 2 + _IMAGINED_SILENT_PAIRS)),
    )


def _prior(trust: Trust, support: Floats) -> Floats:
    # An edge fits half of all orders and its absence fits all, hence the twos.
    apart = 1 - trust.as_voted - trust.reversed
    voted, opposed = np.log(2 * np.array([trust.as_voted, trust.reversed]) / apart)
    silent = np.log(trust.unvoted / (1 - trust.unvoted))
    return silent + support * (voted - silent) + support.T * (opposed - silent)
