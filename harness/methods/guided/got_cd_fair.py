"""GoT-CD-fair: GoT-CD-guided, with more calls and tests on the region between S and Y."""

from harness.data.problem import Problem
from harness.errors import InputError
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("got-cd-fair", uses_model=True, uses_knowledge=True)
def got_cd_fair(problem: Problem, provider: Provider, *, k: int = 3) -> Graph:
    """Guided search that settles, as far as it can, the paths from S to the outcome.

    Args:
        problem: The table, with its `protected` attribute S and its `outcome`.
        provider: The model.
        k: How many whole graphs it is asked for.

    Example:
        graph = load_method("got-cd-fair")(replace(problem, protected="sex", outcome="pay"), model)
    """
    from harness.methods.guided.steps.region import Region
    from harness.methods.guided.steps.voting import votes_on_graphs

    if not problem.protected or not problem.outcome or problem.protected == problem.outcome:
        raise InputError(
            "got-cd-fair needs a protected attribute and an outcome; name two columns with "
            "`protected` and `outcome`, or give the benchmark a `path`."
        )
    votes = votes_on_graphs(problem, provider, k, "got-cd-fair")
    region = Region(votes, problem.protected, problem.outcome)
    region.ask_about_ends(provider)
    region.weigh()
    region.ask_about_doubtful_edges(provider)
    region.weigh()
    return region.graph()
