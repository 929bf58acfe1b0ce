"""GoT-CD-BFS: the breadth-first walk, with a chain of thoughts in place of each question."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.data.problem import Problem
from harness.graph import Edge, Graph, GrowingDag
from harness.llm.provider import Provider
from harness.methods.got.thoughts import Reasoning, Trace, chain, coherence, project, well_formed
from harness.methods.prompting import name_list, require_branches
from harness.methods.registry import method
from harness.methods.replies import read_names
from harness.methods.traversal import EFFECTS_QUESTION, ROOTS_QUESTION, breadth_first, edges_so_far
from harness.methods.wording import wording

AGGREGATE = "Merge these candidate answers into the best one."
UNION_ONLY = "Use only names that appear in at least one candidate."
IMPROVE = "Improve this answer: remove wrong names and add missing ones."
# The roots are handled as the effects of a node that stands before all variables.
ORIGIN = "(root)"


@dataclass(frozen=True)
class VariableSet:
    """The task whose thoughts are the direct effects of one node."""

    problem: Problem
    node: str
    accepted: tuple[Edge, ...] = ()

    def generate_prompt(self) -> str:
        return self._prompt()

    def aggregate_prompt(self, candidates: Sequence[Sequence[Edge]], union: bool) -> str:
        shown = [f"Candidate {n}: {_effects(edges)}" for n, edges in enumerate(candidates, 1)]
        return self._prompt(*shown, f"{AGGREGATE} {UNION_ONLY}" if union else AGGREGATE)

    def improve_prompt(self, edges: Sequence[Edge]) -> str:
        return self._prompt(f"Current answer: {_effects(edges)}", IMPROVE)

    def read(self, text: str) -> list[Edge] | None:
        subject = None if self.node == ORIGIN else self.node
        names = read_names(text, self.problem.variables, subject, role="effects")
        return None if names is None else [(self.node, name) for name in names]

    def well_formed(self, edges: Sequence[Edge]) -> list[Edge]:
        return well_formed(edges, (ORIGIN, *self.problem.variables))

    def score(self, edges: Sequence[Edge]) -> float:
        """The coherence of the graph so far with these edges added."""
        names = self.problem.variables
        return coherence([*self.accepted, *edges], (ORIGIN, *names), len(names))

    def _prompt(self, *lines: str) -> str:
        roots = self.node == ORIGIN
        question = ROOTS_QUESTION if roots else EFFECTS_QUESTION.format(node=self.node)
        return wording().names(self.problem, [edges_so_far(self.accepted)], question, lines)


def _effects(edges: Sequence[Edge]) -> str:
    return name_list(effect for _, effect in edges)


@method("got-cd-bfs", uses_model=True, uses_data=False)
def got_cd_bfs(problem: Problem, provider: Provider, *, k: int = 3) -> Graph:
    """Breadth-first expansion, with Graph-of-Thoughts reasoning at each step. Always a DAG."""
    require_branches(k)
    trace: Trace = []
    dag = GrowingDag()

    def reason_about(node: str) -> Reasoning:
        state = Reasoning(VariableSet(problem, node, tuple(dag.edges)), provider).run(*chain(k))
        trace.extend(step | {"node": node} for step in state.trace)
        return state

    def effects_of(node: str) -> list[str]:
        return [effect for cause, effect in dag.edges if cause == node]

    roots = [name for _, name in reason_about(ORIGIN).edges]
    for node in breadth_first(problem, roots, effects_of):
        projection = project([reason_about(node)], dag)
        trace.append(projection | {"node": node})
    return Graph(problem.variables, dag.edges, trace=trace)
