"""Read what models really write. Each reader returns None for a reply that it cannot read.

A reader takes the answer in `<answer>` tags if there is one. Otherwise it takes the one list or
choice that the reply stands by, and declines where that is in doubt. While a recording of
edition 1 is played, that edition's readers answer instead. docs/replies.md has the rules.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from harness.graph import Edge
from harness.llm.editions import FIRST_EDITION, edition_in_use
from harness.llm.readings import readings_in_use
from harness.methods.edition1 import choices as first_choices
from harness.methods.edition1 import edges as first_edges
from harness.methods.edition1 import names as first_names
from harness.methods.edition1.wording import read_pair as first_pair
from harness.methods.replies import newest
from harness.methods.replies.found_answer import FoundAnswer, Unreadable
from harness.methods.replies.name_grammar import Role

__all__ = ["Role", "read_choice", "read_edges", "read_graphs", "read_names", "read_order"]

T = TypeVar("T")
_QUOTED_CHARACTERS, _MOST_DIFFERENCES_SHOWN = 60, 3


def read_edges(text: str, variables: Sequence[str]) -> list[Edge] | None:
    """The edges in the order written, with repeats, self-loops and unknown names.

    Args:
        text: The reply. One with no edge between two variables is unreadable, unless it says
            "none".
        variables: The names to look for, in any letter case.

    >>> read_edges("1. Rain -> Mud\\n2. Mud -> Rain (removed)", ["Mud", "Rain"])
    [('Rain', 'Mud')]
    """
    return _read(
        text,
        lambda: newest.edges_in(text, variables),
        lambda: first_edges.read_edges(text, variables),
    )


def read_graphs(text: str, variables: Sequence[str], most: int) -> list[list[Edge]] | None:
    """The edges of each readable graph, in a reply that was asked for several.

    Args:
        text: The reply, with each graph in its own tags or under a heading such as "Graph 2".
        variables: The names to look for.
        most: How many were asked for. A reply with more is unreadable, as some must be drafts.

    >>> read_graphs("Graph 1:\\nRain -> Mud\\nGraph 2:\\nnone", ["Mud", "Rain"], 2)
    [[('Rain', 'Mud')], []]
    """
    return _read(text, lambda: newest.graphs_in(text, variables, most))


def read_names(
    text: str, variables: Sequence[str], subject: str | None = None, *, role: Role | None = None
) -> list[str] | None:
    """The names in the order written, each once, unknown ones included.

    Args:
        text: The reply.
        variables: The names to look for.
        subject: The variable that the question was about. Replies repeat it, so it is left out.
        role: Whether the question asked for the subject's "effects" or its "causes", or for the
            "roots". With it, a reply that answers the opposite question is declined.

    >>> read_names("- Mud: yes\\n- Sun: no", ["Mud", "Rain", "Sun"], "Rain")
    ['Mud']
    """
    return _read(
        text,
        lambda: newest.names_in(text, variables, subject, role),
        lambda: first_names.read_names(text, variables, subject),
    )


def read_choice(text: str, options: Mapping[str, str]) -> str | None:
    """The letter of the option chosen.

    Args:
        text: The reply.
        options: The wording of each option, by its capital letter.

    >>> read_choice("B\\n\\nOption A is absurd.", {"A": "Mud causes Rain", "B": "Rain causes Mud"})
    'B'
    """
    return _read(
        text,
        lambda: newest.choice_in(text, options),
        lambda: first_choices.read_choice(text, options),
    )


def read_direction(text: str, options: Mapping[str, str], pair: Edge) -> str | None:
    """`read_choice`, where option A is the edge `pair` and B its reverse."""
    return _read(
        text, lambda: newest.choice_in(text, options), lambda: first_pair(text, options, pair)
    )


def read_order(text: str, variables: Sequence[str]) -> list[str] | None:
    """Variables in the order written, each where it first stands.

    Args:
        text: The reply. It is unreadable unless it places more than half of the variables.
        variables: The names to look for. Others are left out.

    >>> read_order("<answer>Rain, Mud</answer>", ["Mud", "Rain"])
    ['Rain', 'Mud']
    """
    return _read(text, lambda: newest.order_in(text, variables))


def _read(
    text: str, read: Callable[[], FoundAnswer[T]], read_first: Callable[[], T | None] | None = None
) -> T | None:
    noted = readings_in_use()
    reading, refusal = None, ""
    try:
        reading = read()
    except Unreadable as unreadable:
        refusal = str(unreadable)
    answer = reading.answer if reading else None
    if read_first and edition_in_use() == FIRST_EDITION:
        first = read_first()
        if _as_set(first) != _as_set(answer):
            if noted:
                noted.disagreements[text] = _disagreement(text, first, answer, refusal)
            return first
        answer = first
    if noted and reading:
        noted.spans[text] = reading.span
    elif noted:
        noted.refusals[text] = refusal
    return answer


def _as_set(answer: object) -> set[str] | None:
    if answer is None:
        return None
    values = answer if isinstance(answer, list) else [answer]
    return {" -> ".join(value) if isinstance(value, tuple) else str(value) for value in values}


def _disagreement(text: str, first: object, second: object, refusal: str) -> str:
    old, new = _as_set(first), _as_set(second)
    if new is None:
        difference = f"edition 2 would decline it, as {refusal}"
    elif old is None:
        difference = "edition 1 declined it, and edition 2 would read it"
    else:
        parts = (("would not read", sorted(old - new)), ("would read", sorted(new - old)))
        difference = "edition 2 " + " and ".join(
            f"{verb} {'; '.join(values[:_MOST_DIFFERENCES_SHOWN])}"
            + " and more" * (len(values) > _MOST_DIFFERENCES_SHOWN)
            for verb, values in parts
            if values
        )
    opening = " ".join(text.split())
    opening = opening[:_QUOTED_CHARACTERS] + "..." * (len(opening) > _QUOTED_CHARACTERS)
    return f'This recording is of edition 1, which may have misread "{opening}": {difference}.'
