"""The model's votes, and their weighing against the data. Frozen: cassettes replay through it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from harness.data.problem import Problem
from harness.editions.first.sampler.advice import Data, weigh
from harness.editions.first.sampler.posterior import Posterior
from harness.graph import Edge, Graph, GrowingDag, TraceStep, acyclic_subset
from harness.graph.trace import Candidate, Dropped
from harness.learning.arrays import Floats
from harness.learning.columns import usable_columns
from harness.learning.scores import DirichletEvidence, GaussianEvidence, Score
from harness.sentences import Sentence

# Below one half, as an edge that is this likely adds more to the expected F1 than it costs.
LIKELY = 0.4
IMAGINED_ROWS = 8.0
_MOST_PARENTS, _MOST_DISCRETE_PARENTS = 8, 4
# An edge between rare states often leaves no trace in a small sample.
_FAINT_DISCRETE_EDGES = 0.25


class Votes:
    def __init__(self, problem: Problem, method: str) -> None:
        self.problem, self._method = problem, method
        # Sorted, so that the order of the table's columns cannot reach the sampler.
        self.names = sorted(problem.variables)
        self.index = {name: index for index, name in enumerate(self.names)}
        self.trace: list[TraceStep] = []
        self._for, self._asked = np.zeros((2, len(self.names), len(self.names)))
        columns = usable_columns(problem, fate=Sentence("left-to-the-model"))
        self._warnings = columns.warnings
        usable = sorted(columns.names)
        values = columns.values[:, [columns.names.index(name) for name in usable]]
        places = [usable.index(name) if name in usable else None for name in self.names]
        score: Score | None
        if columns.discrete:
            score = DirichletEvidence(values, IMAGINED_ROWS) if len(usable) > 1 else None
            self._data = Data(score, places, _MOST_DISCRETE_PARENTS, _FAINT_DISCRETE_EDGES)
        else:
            score = GaussianEvidence(values) if len(usable) > 1 else None
            self._data = Data(score, places, _MOST_PARENTS, faint=0.0)

    def vote_on_graphs(
        self, graphs: Sequence[list[Edge]], scores: Sequence[float], asked: Sequence[Edge]
    ) -> TraceStep:
        """Each candidate votes, and the best counts twice the worst."""
        scores = [round(s + self._fit(e), 2) for e, s in zip(graphs, scores, strict=True)]
        for edges, score in zip(graphs, scores, strict=True):
            spread = max(scores) - min(scores)
            self.vote(edges, asked, 1 - (max(scores) - score) / (2 * spread or 1))
        shown = [Candidate(edges=e, score=s) for e, s in zip(graphs, scores, strict=True)]
        kept = list(range(len(shown)))
        return {"step": "Score by coherence and fit", "candidates": shown, "kept": kept}

    def vote(self, edges: Iterable[Edge], asked: Iterable[Edge], weight: float = 1.0) -> None:
        """Count one answer, which named `edges` out of those that it was `asked` about."""
        for tally, pairs in ((self._for, edges), (self._asked, asked)):
            for cause, effect in set(pairs):
                tally[self.index[cause], self.index[effect]] += weight

    def weigh(self, leaning: Floats | None = None) -> Posterior:
        votes = self._for / np.where(self._asked > 0, self._asked, 1)
        posterior, trust = weigh(self._data, votes, self.problem.seed, leaning)
        note = Sentence(
            "votes-borne-out",
            kept_percent=round(100 * trust.as_voted),
            reversed_percent=round(100 * trust.reversed),
            other_percent=round(100 * trust.unvoted),
        )
        self.trace.append({"step": "Weigh the votes against the data", "note": note})
        return posterior

    def ranked(self, chances: Floats, least: float = LIKELY) -> list[Edge]:
        """The likely edges, the likeliest first."""
        found = sorted(np.argwhere(chances >= least).tolist(), key=lambda e: -round(chances[*e], 9))
        return [(self.names[cause], self.names[effect]) for cause, effect in found]

    def graph(self, edges: Sequence[Edge], chances: Floats, *warnings: str) -> Graph:
        """The DAG of these edges. Of those on a cycle, the last one goes."""
        dag = GrowingDag()
        closing = [edge for edge in edges if not dag.add(edge)]
        voted = self.ranked(self._for, 1e-9)
        dropped = [Dropped(edge=edge, reason=Sentence("weakest-on-cycle")) for edge in closing] + [
            Dropped(edge=edge, reason=Sentence("not-borne-out"))
            for edge in voted
            if edge not in edges
        ]
        added = [edge for edge in dag.edges if edge not in voted]
        confidence = {
            edge: round(float(chances[self.index[edge[0]], self.index[edge[1]]]), 3)
            for edge in sorted(dag.edges)
        }
        trace = [*self.trace, TraceStep(step="Keep the likely edges", added=added, dropped=dropped)]
        notes = [*self._warnings, *warnings]
        graph = Graph(self.problem.variables, dag.edges, (), confidence, notes, trace)
        # This search knows nothing of prior knowledge, so its graph is edited.
        name = Sentence("in-first-edition", method=self._method)
        return self.problem.knowledge.imposed_on(graph, name)

    def _fit(self, edges: Sequence[Edge]) -> float:
        """The gain in score over the empty graph, with each cycle broken at its weakest edge."""
        fit = self._data.fit
        pairs = sorted((self.index[cause], self.index[effect]) for cause, effect in edges)
        pairs.sort(key=lambda pair: round(fit(pair[1], []) - fit(pair[1], [pair[0]]), 3))
        kept = acyclic_subset((self.names[cause], self.names[effect]) for cause, effect in pairs)
        return sum(
            fit(child, [self.index[cause] for cause, effect in kept if effect == name])
            - fit(child, [])
            for child, name in enumerate(self.names)
        )
