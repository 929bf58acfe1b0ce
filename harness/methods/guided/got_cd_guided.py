"""GoT-CD-guided: the model's candidate graphs are a prior, and the data have the last word."""

from harness.data.problem import Problem
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("got-cd-guided", uses_model=True)
def got_cd_guided(problem: Problem, provider: Provider, *, k: int = 3) -> Graph:
    """The model's votes guide a search on the data, as far as the data bear them out."""
    from harness.methods.edition1.guided.guidance import Guidance

    guidance = Guidance(problem)
    guidance.generate(provider, k)
    chances = guidance.weigh().edges()
    return guidance.graph(guidance.ranked(chances), chances)
