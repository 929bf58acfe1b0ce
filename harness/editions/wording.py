"""The sentences and listings that every edition shares. Frozen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import groupby
from string import ascii_uppercase
from typing import TYPE_CHECKING, Literal

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.graph import Edge

Role = Literal["effects", "causes", "roots"]

# Whole graphs
GENERATE = "List the direct causal relations among these variables."
GENERATE_TOGETHER = (
    "Propose {k} different graphs of the direct causal relations among the variables."
)
MERGE_GRAPHS = "Merge these candidates into the one most plausible causal graph."
ONLY_THEIR_RELATIONS = "Use only relations that appear in at least one candidate."
IMPROVE_GRAPH = (
    "Improve this graph: remove wrong relations, fix reversed ones and add missing ones. Give the "
    "whole improved graph."
)
ONLY_THESE_EFFECTS = "Give only the relations whose effect is one of: "
TRIPLET_REQUEST = "Find the causal graph of these three variables. It must have no cycle."

# Names
ROOTS_QUESTION = "Which of these variables are not caused by any of the others?"
EFFECTS_QUESTION = "Which of the other variables are directly caused by {node}?"
CAUSES_QUESTION = "Which of the other variables directly cause {node}?"
MERGE_NAMES = "Merge these candidate answers into the best one."
ONLY_THEIR_NAMES = "Use only names that appear in at least one candidate."
IMPROVE_NAMES = "Improve this answer: remove wrong names and add missing ones."
CHAT_OPENING = "We will build a causal graph of these variables, one variable at a time."
CHAT_ROOTS = "Nothing causes these variables: {names}."
CHAT_QUESTION = "Which variables are caused by {node}?"

# Choices and orders
CHOICE_QUESTION = "Which statement is most likely true?"
NEITHER = "Neither directly causes the other"
DIRECTION_QUESTION = "Which is more likely?"
ORDER_QUESTION = (
    "Sort the variables below into causal order, so that each cause comes before its effects: "
    "root causes first, final effects last."
)
LISTING = "Shuffled variables: "

_CHARACTERS_A_TOKEN = 3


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


def edges_so_far(edges: Sequence[Edge]) -> str:
    """One line for each cause, so that the text only ever grows at its end."""
    lines = [
        f"{cause} -> {name_list(effect for _, effect in group)}"
        for cause, group in groupby(edges, key=lambda edge: edge[0])
    ]
    return "\n".join(["Causal relations found so far:", *lines]) if lines else ""


def both_directions(pair: Edge) -> list[str]:
    first, second = pair
    return [f"{first} causes {second}", f"{second} causes {first}"]


def direct_relations(pair: Edge, *, mutual: bool) -> list[tuple[str, list[Edge]]]:
    """Each statement about a pair, with the edges that it stands for."""
    first, second = pair
    return [
        (f"{first} directly causes {second}", [(first, second)]),
        (f"{second} directly causes {first}", [(second, first)]),
        *[("Each directly causes the other", [(first, second), (second, first)])] * mutual,
        (NEITHER, []),
    ]


def lettered(options: Sequence[str]) -> dict[str, str]:
    if isinstance(options, str) or not 2 <= len(options) <= len(ascii_uppercase):
        raise InputError("A choice needs a list of 2 to 26 options.")
    return dict(zip(ascii_uppercase, options, strict=False))


def option_lines(options: Sequence[str]) -> list[str]:
    return [f"{letter}. {option}" for letter, option in lettered(options).items()]


def spoken_letters(options: Sequence[str]) -> str:
    *others, last = lettered(options)
    return f"{', '.join(others)} or {last}"


def tokens_a_name(names: Sequence[str]) -> float:
    return sum(map(len, names)) / max(1, len(names)) / _CHARACTERS_A_TOKEN
