"""LLM-BFS: ask for the root causes, then for the direct effects of each variable in turn."""

from harness.data.problem import Problem
from harness.editions.wording import edges_so_far
from harness.graph import Edge, Graph, TraceStep
from harness.llm.provider import Provider, Question
from harness.methods.questions import effects_question, roots_question
from harness.methods.registry import method
from harness.methods.traversal import breadth_first
from harness.sentences import Sentence


@method("llm-bfs", uses_model=True, uses_data="stats")
def llm_bfs(problem: Problem, provider: Provider, *, stats: bool = False) -> Graph:
    """Expand one variable at a time, breadth first; `stats` adds its correlations."""

    def ask(question: Question[list[str]]) -> list[str]:
        [names] = provider.read([question])
        return [name for name in names or () if name in problem.variables]

    roots = ask(roots_question(provider.edition, problem))
    trace: list[TraceStep] = [{"step": "Roots", "note": ", ".join(roots) or Sentence("no-roots")}]
    edges: list[Edge] = []
    effects: dict[str, list[str]] = {}
    for node in breadth_first(problem, roots, effects.__getitem__):
        context = edges_so_far(edges), statistics(problem, node) if stats else ""
        effects[node] = ask(effects_question(provider.edition, problem, node, *context))
        added = [(node, effect) for effect in effects[node]]
        edges += added
        trace.append({"step": "Expand", "node": node, "added": added})
    return Graph(problem.variables, edges, trace=trace)


def statistics(problem: Problem, node: str) -> str:
    from harness.editions.association import node_statistics

    return node_statistics(problem, node)
