"""GoT-CD-BFS: the breadth-first walk, with a chain of thoughts in place of each question."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.chat.question import Question
from harness.data.problem import Problem
from harness.editions import Edition, wording
from harness.editions.wording import Role, edges_so_far, name_list
from harness.graph import Edge, Graph, GrowingDag
from harness.llm.provider import Provider
from harness.methods.got.thoughts import (
    Reasoning,
    Trace,
    chain,
    coherence,
    project,
    require_branches,
    soundness,
    well_formed,
)
from harness.methods.registry import method
from harness.methods.traversal import breadth_first

# The roots are handled as the effects of a node that stands before all variables.
ORIGIN = "(root)"


@dataclass(frozen=True)
class VariableSet:
    """The task whose thoughts are the direct effects of one node."""

    edition: Edition
    problem: Problem
    node: str
    accepted: tuple[Edge, ...] = ()

    def generate(self) -> Question[list[Edge]]:
        return self._question()

    def aggregate(self, candidates: Sequence[Sequence[Edge]], union: bool) -> Question[list[Edge]]:
        shown = [f"Candidate {n}: {_effects(edges)}" for n, edges in enumerate(candidates, 1)]
        limit = f" {wording.ONLY_THEIR_NAMES}" if union else ""
        return self._question(*shown, wording.MERGE_NAMES + limit)

    def improve(self, edges: Sequence[Edge]) -> Question[list[Edge]] | None:
        if self.edition.judges_names_by_agreement and not edges:
            return None  # The kept answers agree on none, and one more must not overrule them.
        return self._question(f"Current answer: {_effects(edges)}", wording.IMPROVE_NAMES)

    def well_formed(self, edges: Sequence[Edge]) -> list[Edge]:
        return well_formed(edges, (ORIGIN, *self.problem.variables))

    def scores(self, thoughts: Sequence[Sequence[Edge]]) -> list[float]:
        """By the graph so far with each answer added, or by the answers' agreement."""
        names = self.problem.variables
        if not self.edition.judges_names_by_agreement:
            return [coherence([*self.accepted, *e], (ORIGIN, *names), len(names)) for e in thoughts]
        sound = [set(self.well_formed(edges)) for edges in thoughts]
        return [
            soundness([*self.accepted, *edges], (ORIGIN, *names))
            - sum(len(own ^ other) for other in sound)
            for edges, own in zip(thoughts, sound, strict=True)
        ]

    def _question(self, *lines: str) -> Question[list[Edge]]:
        about = None if self.node == ORIGIN else self.node
        asked = wording.EFFECTS_QUESTION.format(node=about) if about else wording.ROOTS_QUESTION
        role: Role = "effects" if about else "roots"
        context = [edges_so_far(self.accepted)]
        question = self.edition.names(
            self.problem, asked, context=context, lines=lines, about=about, role=role
        )
        return question.then(lambda names: [(self.node, name) for name in names])


def _effects(edges: Sequence[Edge]) -> str:
    return name_list(effect for _, effect in edges)


@method("got-cd-bfs", uses_model=True, uses_data=False)
def got_cd_bfs(problem: Problem, provider: Provider, *, k: int = 3) -> Graph:
    """Breadth-first expansion, with Graph-of-Thoughts reasoning at each step. Always a DAG."""
    require_branches(k)
    trace: Trace = []
    dag = GrowingDag()

    def reason_about(node: str) -> Reasoning:
        state = Reasoning(
            VariableSet(provider.edition, problem, node, tuple(dag.edges)), provider
        ).run(*chain(k))
        trace.extend(step | {"node": node} for step in state.trace)
        return state

    def effects_of(node: str) -> list[str]:
        return [effect for cause, effect in dag.edges if cause == node]

    roots = [name for _, name in reason_about(ORIGIN).edges]
    for node in breadth_first(problem, roots, effects_of):
        projection = project([reason_about(node)], dag)
        trace.append(projection | {"node": node})
    return Graph(problem.variables, dag.edges, trace=trace)
