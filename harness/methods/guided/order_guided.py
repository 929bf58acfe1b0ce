"""Order-guided: the model says which way causes run, and the data say which links are direct."""

from harness.data.problem import Problem
from harness.errors import InputError
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("order-guided", uses_model=True, uses_knowledge=True)
def order_guided(
    problem: Problem, provider: Provider, *, shuffles: int = 3, pairs: int = 8
) -> Graph:
    """The model's causal orders guide a search on the data, as far as the data bear them out.

    Args:
        problem: The table, with descriptions for the model, and any prior knowledge.
        provider: The model. Its log-probabilities are used if it gives them.
        shuffles: How many shuffled listings it sorts. Each is asked forwards and backwards.
        pairs: The most open directions to ask about, at two calls each.

    Example:
        graph = load_method("order-guided[pairs=4]")(problem, provider)
    """
    from harness.methods.guided.steps.order_advice import OrderAdvice

    if shuffles < 1 or pairs < 0:
        raise InputError(
            f"order-guided cannot have shuffles={shuffles} and pairs={pairs}; give at least 1 "
            "shuffle, and 0 or more pairs."
        )
    advice = OrderAdvice(problem, provider)
    if len(problem.variables) > 1:
        advice.ask_for_orders(shuffles)
        advice.ask_about_open_directions(advice.weigh().edges(), pairs)
    return advice.final_graph()
