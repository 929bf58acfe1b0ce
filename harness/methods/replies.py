"""Read the prose that answers a method's own prompt. Each gives None for what it cannot read.

A reader takes the answer in `<answer>` tags if there is one. Otherwise it takes the one list or
choice that the reply stands by, and declines where that is in doubt. Inside a method, the rules
are those of its recording. docs/replies.md has them.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from harness.chat.found_answer import FoundAnswer
from harness.chat.question import Parser
from harness.chat.readings import Readings
from harness.editions import NEWEST
from harness.editions.edition import ProseReaders
from harness.editions.wording import Role
from harness.graph import Edge
from harness.methods.running import running_provider

__all__ = ["Role", "read_choice", "read_edges", "read_graphs", "read_names", "read_order"]

T = TypeVar("T")


def read_edges(text: str, variables: Sequence[str]) -> list[Edge] | None:
    """The edges in the order written, with repeats, self-loops and unknown names.

    Args:
        text: The reply. One with no edge between two variables is unreadable, unless it says
            "none".
        variables: The names to look for, in any letter case.

    >>> read_edges("1. Rain -> Mud\\n2. Mud -> Rain (removed)", ["Mud", "Rain"])
    [('Rain', 'Mud')]
    """
    return _read(text, lambda prose, said: prose.edges_in(said, variables))


def read_graphs(text: str, variables: Sequence[str], most: int) -> list[list[Edge]] | None:
    """The edges of each readable graph, in a reply that was asked for several.

    Args:
        text: The reply, with each graph in its own tags or under a heading such as "Graph 2".
        variables: The names to look for.
        most: How many were asked for. A reply with more is unreadable, as some must be drafts.

    >>> read_graphs("Graph 1:\\nRain -> Mud\\nGraph 2:\\nnone", ["Mud", "Rain"], 2)
    [[('Rain', 'Mud')], []]
    """
    return _read(text, lambda prose, said: prose.graphs_in(said, variables, most))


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
    return _read(text, lambda prose, said: prose.names_in(said, variables, subject, role))


def read_choice(text: str, options: Mapping[str, str]) -> str | None:
    """The letter of the option chosen.

    Args:
        text: The reply.
        options: The wording of each option, by its capital letter.

    >>> read_choice("B\\n\\nOption A is absurd.", {"A": "Mud causes Rain", "B": "Rain causes Mud"})
    'B'
    """
    return _read(text, lambda prose, said: prose.choice_in(said, options))


def read_order(text: str, variables: Sequence[str]) -> list[str] | None:
    """Variables in the order written, each where it first stands.

    Args:
        text: The reply. It is unreadable unless it places more than half of the variables.
        variables: The names to look for. Others are left out.

    >>> read_order("<answer>Rain, Mud</answer>", ["Mud", "Rain"])
    ['Rain', 'Mud']
    """
    return _read(text, lambda prose, said: prose.order_in(said, variables))


def _read(text: str, read: Callable[[ProseReaders, str], FoundAnswer[T]]) -> T | None:
    provider = running_provider()
    edition, readings = (provider.edition, provider.readings) if provider else (NEWEST, Readings())
    parse: Parser[T] = partial(read, edition.prose)
    return readings.read(text, parse)
