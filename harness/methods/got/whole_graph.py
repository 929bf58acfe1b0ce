"""The task whose thoughts are whole graphs, and its split when one reply cannot hold a graph."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.chat.call import MAX_TOKENS
from harness.chat.question import Question
from harness.data.problem import Problem
from harness.editions import Edition, wording
from harness.editions.wording import edge_lines, name_list
from harness.graph import Edge
from harness.methods.got.thoughts import DENSEST, coherence, well_formed

# Half of a reply is kept free, since tokenisers differ and models exceed the stated length.
_TOKENS_FOR_EDGES = MAX_TOKENS // 2


@dataclass(frozen=True)
class WholeGraph:
    edition: Edition
    problem: Problem
    effects: tuple[str, ...]
    """The variables whose causes are asked for: all of them, unless the graph is split."""

    def generate(self) -> Question[list[Edge]]:
        return self._question("", wording.GENERATE)

    def generate_together(self, k: int) -> Question[list[list[Edge]]]:
        request = wording.GENERATE_TOGETHER.format(k=k)
        question = self.edition.graphs(
            self.problem, request, k, context=[self._part()], effects=self.effects
        )
        return question.then(lambda graphs: [self._own(edges) for edges in graphs])

    def aggregate(self, candidates: Sequence[Sequence[Edge]], union: bool) -> Question[list[Edge]]:
        shown = "\n\n".join(
            f"Candidate graph {number}:\n{edge_lines(edges)}"
            for number, edges in enumerate(candidates, 1)
        )
        limit = f" {wording.ONLY_THEIR_RELATIONS}" if union else ""
        return self._question(shown, wording.MERGE_GRAPHS + limit)

    def improve(self, edges: Sequence[Edge]) -> Question[list[Edge]]:
        return self._question(f"Current graph:\n{edge_lines(edges)}", wording.IMPROVE_GRAPH)

    def well_formed(self, edges: Sequence[Edge]) -> list[Edge]:
        return well_formed(edges, self.problem.variables)

    def scores(self, thoughts: Sequence[Sequence[Edge]]) -> list[float]:
        return [coherence(edges, self.problem.variables, len(self.effects)) for edges in thoughts]

    def _question(self, shown: str, request: str) -> Question[list[Edge]]:
        context = [shown, self._part()]
        question = self.edition.graph(self.problem, request, context=context, effects=self.effects)
        return question.then(self._own)

    def _part(self) -> str:
        split = len(self.effects) < len(self.problem.variables)
        return f"{wording.ONLY_THESE_EFFECTS}{name_list(self.effects)}." if split else ""

    def _own(self, edges: Sequence[Edge]) -> list[Edge]:
        elsewhere = set(self.problem.variables) - set(self.effects)
        return [edge for edge in edges if edge[1] not in elsewhere]


def whole_graph_tasks(edition: Edition, problem: Problem, split: bool = True) -> list[WholeGraph]:
    """One task, or as many as it takes for each one's longest edge list to fit a reply.

    The variables are dealt out in turn, and each task asks for the causes of its own. Every edge
    then belongs to exactly one task, and every task sees all variables.
    """
    names = problem.variables
    an_edge = 2 * wording.tokens_a_name(names) + edition.tokens_around_an_edge
    tokens = DENSEST * len(names) * an_edge
    blocks = min(len(names), math.ceil(tokens / _TOKENS_FOR_EDGES)) if split else 1
    return [WholeGraph(edition, problem, names[start::blocks]) for start in range(blocks)]
