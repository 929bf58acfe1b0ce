"""A model's claimed edges, counted as votes and weighed against the data."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from harness.data.problem import Problem
from harness.graph import Edge
from harness.graph.trace import Candidate
from harness.learning.arrays import Floats
from harness.learning.orders.stances import stances_on_claims
from harness.learning.orders.trust import Weighing
from harness.llm.provider import Provider
from harness.methods.got.got_cd import joined_trace
from harness.methods.got.thoughts import Generate, Reasoning
from harness.methods.got.whole_graph import whole_graph_tasks
from harness.methods.guided.steps.averaging import Averaging
from harness.methods.prompting import require_branches


class Votes(Averaging):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, fate="only the model speaks for its edges")
        self._for, self._asked = np.zeros((2, len(self.names), len(self.names)))

    def generate(self, provider: Provider, k: int) -> None:
        """GoT-CD's first step. Each candidate graph has one vote."""
        require_branches(k)
        tasks = whole_graph_tasks(self.problem)
        states = [Reasoning(task, provider).run(Generate(k)) for task in tasks]
        for task, state in zip(tasks, states, strict=True):
            asked = [(cause, effect) for cause in self.names for effect in task.effects]
            shown = []
            for thought in state.thoughts:
                edges = task.well_formed(thought)
                self.vote(edges, asked)
                shown.append(Candidate(edges=edges, score=task.score(thought)))
            state.trace.append({"step": "Vote", "candidates": shown, "kept": [*range(len(shown))]})
        self.trace += joined_trace(states)

    def vote(self, edges: Iterable[Edge], asked: Iterable[Edge]) -> None:
        """Count one answer, which named `edges` out of those that it was `asked` about."""
        np.add.at(self._for, self._places(edges), 1)
        np.add.at(self._asked, self._places(asked), 1)
        self.claimed = self.ranked(self._for, least=1)

    def weigh(self, leaning: Floats | None = None) -> Weighing:
        votes = self._for / np.maximum(self._asked, 1)
        weighing = Weighing(
            self.families(votes), stances_on_claims(votes), self.problem.seed, leaning
        )
        note = (
            f"The model is trusted {weighing.order_trust:.0%} on which way causes run, and "
            f"{weighing.adjacency_trust:.0%} on which pairs are joined"
        )
        self.trace.append({"step": "Weigh the votes against the data", "note": note})
        return weighing

    def _places(self, edges: Iterable[Edge]) -> tuple[list[int], list[int]]:
        distinct = set(edges)
        return [self.index[a] for a, _ in distinct], [self.index[b] for _, b in distinct]
