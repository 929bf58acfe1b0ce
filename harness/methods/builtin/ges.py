"""GES: greedily add, then remove, the edges that most improve a score."""

from harness.data.problem import Problem
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("ges")
def ges(problem: Problem, provider: Provider | None = None) -> Graph:
    """Greedy equivalence search, with BDeu on discrete data and Gaussian BIC otherwise."""
    from harness.learning import libraries
    from harness.learning.ges.search import ges as search
    from harness.learning.scores import BDeu, GaussianBic
    from harness.methods.columns import usable_columns

    columns = usable_columns(problem)
    if len(columns.names) < 2:
        return columns.graph()
    if problem.engine == "library":
        return columns.graph(libraries.ges(columns.values, columns.discrete))
    return columns.graph(search((BDeu if columns.discrete else GaussianBic)(columns.values)))
