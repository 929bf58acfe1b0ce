"""The task whose thoughts are whole graphs, and its split when one reply cannot hold a graph."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.data.problem import Problem
from harness.graph import Edge
from harness.llm.provider import MAX_TOKENS, Call, Question
from harness.methods.got.thoughts import DENSEST, coherence, well_formed
from harness.methods.prompting import edge_lines, name_list, prompt
from harness.methods.replies import read_edges, read_graphs
from harness.methods.wording import GRAPHS_FORMAT, wording

GENERATE = "List the direct causal relations among these variables."
AGGREGATE = "Merge these candidates into the one most plausible causal graph."
UNION_ONLY = "Use only relations that appear in at least one candidate."
IMPROVE = "Improve this graph: remove wrong relations, fix reversed ones and add missing ones."
GENERATE_TOGETHER = (
    "Propose {k} different graphs of the direct causal relations among the variables."
)
BLOCK = "Give only the relations whose effect is one of: "

_CHARACTERS_A_TOKEN = 3
_TOKENS_AROUND_AN_EDGE = 5
# Half of a reply is kept free, since tokenisers differ and models exceed the stated length.
_TOKENS_FOR_EDGES = MAX_TOKENS // 2


@dataclass(frozen=True)
class WholeGraph:
    problem: Problem
    effects: tuple[str, ...]
    """The variables whose causes are asked for: all of them, unless the graph is split."""

    def generate_prompt(self) -> str:
        return self._prompt("", GENERATE)

    def aggregate_prompt(self, candidates: Sequence[Sequence[Edge]], union: bool) -> str:
        shown = "\n\n".join(
            f"Candidate graph {number}:\n{edge_lines(edges)}"
            for number, edges in enumerate(candidates, 1)
        )
        return self._prompt(shown, f"{AGGREGATE} {UNION_ONLY}" if union else AGGREGATE)

    def improve_prompt(self, edges: Sequence[Edge]) -> str:
        shown = f"Current graph:\n{edge_lines(edges)}"
        return self._prompt(shown, f"{IMPROVE} Give the whole improved graph.")

    def read(self, text: str) -> list[Edge] | None:
        edges = read_edges(text, self.problem.variables)
        return edges and self._own(edges)

    def question_for_several(self, k: int) -> Question[list[list[Edge]]]:
        def read(text: str) -> list[list[Edge]] | None:
            graphs = read_graphs(text, self.problem.variables, k)
            return graphs and [self._own(edges) for edges in graphs]

        request = f"{GENERATE_TOGETHER.format(k=k)} {GRAPHS_FORMAT}"
        return Question(Call(prompt(self.problem, self._block(), request)), read)

    def well_formed(self, edges: Sequence[Edge]) -> list[Edge]:
        return well_formed(edges, self.problem.variables)

    def score(self, edges: Sequence[Edge]) -> float:
        return coherence(edges, self.problem.variables, len(self.effects))

    def _prompt(self, shown: str, request: str) -> str:
        return wording().graph(self.problem, [shown, self._block()], request, len(self.effects))

    def _block(self) -> str:
        split = len(self.effects) < len(self.problem.variables)
        return f"{BLOCK}{name_list(self.effects)}." if split else ""

    def _own(self, edges: Sequence[Edge]) -> list[Edge]:
        elsewhere = set(self.problem.variables) - set(self.effects)
        return [edge for edge in edges if edge[1] not in elsewhere]


def whole_graph_tasks(problem: Problem, split: bool = True) -> list[WholeGraph]:
    """One task, or as many as it takes for each one's longest edge list to fit a reply.

    The variables are dealt out in turn, and each task asks for the causes of its own. Every edge
    then belongs to exactly one task, and every task sees all variables.
    """
    names = problem.variables
    name_tokens = sum(map(len, names)) / max(1, len(names)) / _CHARACTERS_A_TOKEN
    tokens = DENSEST * len(names) * (2 * name_tokens + _TOKENS_AROUND_AN_EDGE)
    blocks = min(len(names), math.ceil(tokens / _TOKENS_FOR_EDGES)) if split else 1
    return [WholeGraph(problem, names[start::blocks]) for start in range(blocks)]
