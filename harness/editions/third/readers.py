"""Edition 3's reader: JSON, and a check of its names. It matters where no schema was enforced."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from harness.chat.found_answer import FoundAnswer, Unreadable
from harness.graph import Edge

T = TypeVar("T")


def field_in(text: str, name: str, check: Callable[[Any], T]) -> FoundAnswer[T]:
    """The field of the reply's one object, which may stand in a code fence."""
    start, end = text.find("{"), text.rfind("}") + 1
    try:
        return FoundAnswer(check(json.loads(text[start:end])[name]), (start, end))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable("it is not the JSON that was asked for") from None


def edges_among(variables: Sequence[str], value: Any) -> list[Edge]:
    """Unknown names and self-loops stay, as the paper's score penalises them."""
    edges = [(_text(each["cause"]), _text(each["effect"])) for each in _listed(value)]
    if edges and not any(set(edge) <= set(variables) for edge in edges):
        raise Unreadable("none of its edges joins two of the variables")
    return edges


def graphs_among(variables: Sequence[str], most: int, value: Any) -> list[list[Edge]]:
    if not 0 < len(_listed(value)) <= most:
        raise Unreadable("it gives no graph, or more than were asked for")
    return [edges_among(variables, each["edges"]) for each in value]


def names_among(variables: Sequence[str], about: str | None, value: Any) -> list[str]:
    said = dict.fromkeys(map(_text, _listed(value)))
    names = [name for name in said if name != about]
    if names and not set(names) & set(variables):
        raise Unreadable("it names none of the variables")
    return names


def order_among(variables: Sequence[str], value: Any) -> list[str]:
    order = [name for name in names_among(variables, None, value) if name in variables]
    if 2 * len(order) <= len(variables):
        raise Unreadable("it places no more than half of the variables")
    return order


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
