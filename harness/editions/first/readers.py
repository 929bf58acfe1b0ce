"""Edition 1's readers, which take every arrow or name in a reply, and so mark all of it as read."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from harness.chat.found_answer import FoundAnswer, Unreadable
from harness.editions.first.choices import read_choice
from harness.editions.first.edges import read_edges
from harness.editions.first.names import read_names
from harness.editions.second.readers import graphs_in, order_in
from harness.editions.wording import Role
from harness.graph import Edge

__all__ = ["choice_in", "direction_in", "edges_in", "graphs_in", "names_in", "order_in"]

T = TypeVar("T")


def edges_in(text: str, variables: Sequence[str]) -> FoundAnswer[list[Edge]]:
    return _found(read_edges(text, variables), text)


def names_in(
    text: str, variables: Sequence[str], subject: str | None, role: Role | None
) -> FoundAnswer[list[str]]:
    return _found(read_names(text, variables, subject), text)


def choice_in(text: str, options: Mapping[str, str]) -> FoundAnswer[str]:
    return _found(read_choice(text, options), text)


def direction_in(text: str, options: Mapping[str, str], pair: Edge | None) -> FoundAnswer[str]:
    """The letter chosen, or else that of the one edge which the reply writes out."""
    letter = read_choice(text, options)
    if pair and not letter:
        written = set(read_edges(text, pair) or ())
        letter = "A" if written == {pair} else "B" if written == {pair[::-1]} else None
    return _found(letter, text)


def _found(answer: T | None, text: str) -> FoundAnswer[T]:
    if answer is None:
        raise Unreadable("it holds no answer")
    return FoundAnswer(answer, (0, len(text)))
