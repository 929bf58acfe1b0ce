"""Log-probabilities: the data choose the pairs, and one token's probability directs each."""

import math

from harness import Graph, Problem, Provider, method
from harness.methods.prompting import prompt


def chance_of_yes(problem: Problem, provider: Provider, cause: str, effect: str) -> float:
    question = prompt(problem, f"Does {cause} cause {effect}? Answer Yes or No.")
    messages = [{"role": "user", "content": question}]
    reply = provider.chat(messages, max_tokens=1, logprobs=True, top_logprobs=5)
    # A server that gives no log-probabilities leaves only the word that was chosen.
    tokens = reply.logprobs[0] if reply.logprobs else {reply.text: 0.0}
    return sum(math.exp(value) for token, value in tokens.items() if token.strip().lower() == "yes")


@method("likelier-direction", uses_model=True)
def discover(problem: Problem, provider: Provider) -> Graph:
    """Join each column to its closest correlate, in the direction that the model finds likelier."""
    strength = problem.data.corr().abs().fillna(0).round(6)
    pairs = {tuple(sorted((name, strength[name].drop(name).idxmax()))) for name in strength}
    chance = {
        edge: chance_of_yes(problem, provider, *edge)
        for pair in sorted(pairs)
        for edge in (pair, pair[::-1])
    }
    edges = [(a, b) for a, b in chance if chance[a, b] > chance[b, a]]
    return Graph(problem.variables, edges, undirected=pairs, confidence=chance)
