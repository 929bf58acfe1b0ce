"""LLM-BFS: ask for the root causes, then for the direct effects of each variable in turn."""

from functools import partial
from typing import Any

from harness.data.problem import Problem
from harness.graph import Edge, Graph
from harness.llm.provider import Provider
from harness.methods.prompting import NAMES_FORMAT, prompt
from harness.methods.registry import method
from harness.methods.replies import read_names
from harness.methods.traversal import EFFECTS_QUESTION, ROOTS_QUESTION, breadth_first, edges_so_far


@method("llm-bfs", uses_model=True, uses_data="stats")
def llm_bfs(problem: Problem, provider: Provider, *, stats: bool = False) -> Graph:
    """Expand one variable at a time, breadth first; `stats` adds its correlations."""

    def ask(*paragraphs: str, subject: str | None = None) -> list[str]:
        read = partial(read_names, variables=problem.variables, subject=subject)
        names = provider.ask(prompt(problem, *paragraphs), read) or []
        return [name for name in names if name in problem.variables]

    roots = ask(f"{ROOTS_QUESTION} {NAMES_FORMAT}")
    trace: list[dict[str, Any]] = [{"step": "Roots", "note": ", ".join(roots) or "none"}]
    edges: list[Edge] = []
    effects: dict[str, list[str]] = {}
    for node in breadth_first(problem, roots, effects.__getitem__):
        effects[node] = ask(
            edges_so_far(edges),
            _statistics(problem, node) if stats else "",
            f"{EFFECTS_QUESTION.format(node=node)} {NAMES_FORMAT}",
            subject=node,
        )
        added = [(node, effect) for effect in effects[node]]
        edges += added
        trace.append({"step": "Expand", "node": node, "added": added})
    return Graph(problem.variables, edges, trace=trace)


def _statistics(problem: Problem, node: str) -> str:
    from harness.methods.association import association

    others = (other for other in problem.variables if other != node)
    lines = [f"- {other}: {association(problem, node, other)}" for other in others]
    return "\n".join([f"How {node} goes with each other variable in the data:", *lines])
