"""A model's claimed edges, counted as votes and weighed against the data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from harness.data.problem import Problem
from harness.editions.sampler.advice_priors import priors_from_claims
from harness.editions.sampler.averaging import Averaging
from harness.editions.sampler.trust import Weighing
from harness.graph import Edge, TraceStep
from harness.graph.trace import Candidate
from harness.learning.arrays import Floats
from harness.sentences import Sentence


class Votes(Averaging):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, fate=Sentence("left-to-the-model"))
        self._for, self._asked = np.zeros((2, len(self.names), len(self.names)))

    def vote_on_graphs(
        self, graphs: Sequence[list[Edge]], scores: Sequence[float], asked: Sequence[Edge]
    ) -> TraceStep:
        """Each candidate has one vote."""
        for edges in graphs:
            self.vote(edges, asked)
        shown = [Candidate(edges=e, score=s) for e, s in zip(graphs, scores, strict=True)]
        return {"step": "Vote", "candidates": shown, "kept": [*range(len(shown))]}

    def vote(self, edges: Iterable[Edge], asked: Iterable[Edge]) -> None:
        """Count one answer, which named `edges` out of those that it was `asked` about."""
        np.add.at(self._for, self._places(edges), 1)
        np.add.at(self._asked, self._places(asked), 1)
        self.claimed = self.ranked(self._for, least=1)

    def weigh(self, leaning: Floats | None = None) -> Weighing:
        votes = self._for / np.maximum(self._asked, 1)
        weighing = Weighing(
            self.families(votes), priors_from_claims(votes), self.problem.seed, leaning
        )
        note = Sentence(
            "vote-trust",
            order_percent=round(100 * weighing.order_trust),
            pair_percent=round(100 * weighing.adjacency_trust),
        )
        self.trace.append({"step": "Weigh the votes against the data", "note": note})
        return weighing

    def _places(self, edges: Iterable[Edge]) -> tuple[list[int], list[int]]:
        distinct = set(edges)
        return [self.index[a] for a, _ in distinct], [self.index[b] for _, b in distinct]
