"""The parts that prompts share. Any change to a prompt voids its cassettes."""

from collections.abc import Iterable
from hashlib import sha256

from harness.data.problem import Problem
from harness.errors import InputError
from harness.graph import Edge


def preamble(problem: Problem) -> str:
    """The start of every prompt. It comes first because servers cache a repeated prefix."""
    return f"{expertise(problem)}\n\n{variable_list(problem, problem.variables)}"


def expertise(problem: Problem) -> str:
    return f"You are an expert in causal reasoning. {problem.domain}".strip()


def variable_list(problem: Problem, names: Iterable[str]) -> str:
    lines = [
        f"- {name}: {description}"
        if (description := problem.descriptions.get(name))
        else f"- {name}"
        for name in names
    ]
    return "\n".join(["Variables:", *lines])


def prompt(problem: Problem, *paragraphs: str) -> str:
    """A prompt that opens with the domain and the variables. It is the same in every edition.

    Args:
        problem: Gives the domain, and the variables with their descriptions.
        paragraphs: What follows them. Empty ones are left out.

    Example:
        question = prompt(problem, "List the direct causal relations.", EDGES_FORMAT)
    """
    return "\n\n".join([preamble(problem), *filter(None, paragraphs)])


def edge_lines(edges: Iterable[Edge]) -> str:
    return "\n".join(f"{cause} -> {effect}" for cause, effect in edges) or "none"


def name_list(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def seeded_order(problem: Problem, pair: Edge) -> Edge:
    """The pair in an order that depends on the seed alone, as models favour the first named."""
    first, second = sorted(pair)
    swap = sha256(f"{problem.seed}\0{first}\0{second}".encode()).digest()[0] % 2
    return (second, first) if swap else (first, second)


def require_branches(k: int) -> None:
    if k < 1:
        raise InputError(f"The branch factor k cannot be {k}; give 1 or more.")
