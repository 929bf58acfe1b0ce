"""The parts that prompts share. Any change to a prompt voids its cassettes."""

from collections.abc import Iterable
from hashlib import sha256

from harness.data.problem import Problem
from harness.errors import InputError
from harness.graph import Edge


def preamble(problem: Problem) -> str:
    """The start of every prompt. It comes first because servers cache a repeated prefix."""
    lines = [
        f"- {name}: {description}"
        if (description := problem.descriptions.get(name))
        else f"- {name}"
        for name in problem.variables
    ]
    opening = f"You are an expert in causal reasoning. {problem.domain}".strip()
    return "\n".join([opening, "", "Variables:", *lines])


def prompt(problem: Problem, *paragraphs: str) -> str:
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
