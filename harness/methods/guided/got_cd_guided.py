"""GoT-CD-guided: the model's candidate graphs are a prior, and the data have the last word."""

from harness.data.problem import Problem
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("got-cd-guided", uses_model=True, uses_knowledge=True)
def got_cd_guided(problem: Problem, provider: Provider, *, k: int = 3) -> Graph:
    """The model's votes guide a search on the data, as far as the data bear them out.

    Args:
        problem: The table, with descriptions for the model, and any prior knowledge.
        provider: The model.
        k: How many whole graphs it is asked for.

    Example:
        graph = load_method("got-cd-guided[k=5]")(problem, provider)
    """
    from harness.methods.guided.steps.voting import votes_on_graphs

    votes = votes_on_graphs(problem, provider, k, "got-cd-guided")
    chances = votes.weigh().edges()
    return votes.graph(votes.ranked(chances), chances)
