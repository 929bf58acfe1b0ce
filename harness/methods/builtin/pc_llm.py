"""The hybrid baseline: the data choose the edges, and the model directs them."""

from harness.data.problem import Problem
from harness.graph import Graph, TraceStep
from harness.llm.provider import Provider
from harness.methods.builtin.llm_pairwise import ask_pairs
from harness.methods.builtin.pc import pc_graph
from harness.methods.registry import method


@method("pc-llm", uses_model=True)
def pc_llm(
    problem: Problem, provider: Provider, *, alpha: float = 0.05, depth: int | None = None
) -> Graph:
    """PC's skeleton, with the model orienting each of its edges."""
    found = pc_graph(problem, alpha, depth)
    skeleton = Graph(problem.variables, undirected=found.edges + found.undirected).undirected
    answers = ask_pairs(problem, provider, skeleton, forced=True)
    edges = [edge for answer in answers if answer for edge in answer]
    trace: list[TraceStep] = [{"step": "Orient PC's skeleton", "added": edges}]
    # An edge whose reply failed stays undirected.
    return Graph(problem.variables, edges, skeleton, warnings=found.warnings, trace=trace)
