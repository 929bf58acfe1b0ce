"""The weighing of votes that belongs to the edition in use."""

from harness.data.problem import Problem
from harness.graph import Graph
from harness.llm.editions import FIRST_EDITION, edition_in_use
from harness.methods.edition1.guided.guidance import Guidance
from harness.methods.guided.steps.votes import Votes


def votes_on(problem: Problem) -> Votes | Guidance:
    return Guidance(problem) if edition_in_use() == FIRST_EDITION else Votes(problem)


def obeying(problem: Problem, graph: Graph, name: str) -> Graph:
    """The first edition's search knows nothing of prior knowledge, so its graph is edited."""
    if edition_in_use() != FIRST_EDITION:
        return graph
    return problem.knowledge.imposed_on(graph, f"With a recording of edition 1, {name}")
