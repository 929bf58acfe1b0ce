"""A conversation of several turns: the model drafts a graph, then reviews its own draft."""

from functools import partial

from harness import Graph, Problem, Provider, method
from harness.methods.prompting import preamble
from harness.methods.replies import read_edges
from harness.methods.wording import EDGES_FORMAT

QUESTIONS = (
    "List the direct causal relations among these variables.",
    "Review your list. Leave out what acts only through another variable, and give it again.",
)


@method("second-thoughts", uses_model=True, uses_data=False)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Ask for the whole graph, then have the model take out the indirect relations."""
    names, edges = problem.variables, []
    read = partial(read_edges, variables=names)
    messages = [{"role": "system", "content": preamble(problem)}]
    for question in QUESTIONS:
        # `ask_next` adds the question and the reply to `messages`. None is an unreadable reply.
        answer = provider.ask_next(messages, f"{question} {EDGES_FORMAT}", read)
        edges = edges if answer is None else answer
    return Graph(names, [(a, b) for a, b in edges if a != b and a in names and b in names])
