"""`Sentence`: a string that knows the code and the facts that it was made from."""

from __future__ import annotations

from collections.abc import Sequence
from string import Formatter
from typing import Any, Self

from harness.sentences.catalogue import TEMPLATES

_CODE = "$code"  # Not "code", which a method's own trace may well hold.


class Sentence(str):
    """`facts` are names, numbers as rounded for showing, other sentences, and lists of these.

    A fact named `message` quotes an exception, and so is shown but never compared.
    """

    code: str
    facts: dict[str, Any]

    def __new__(cls, code: str, /, **facts: Any) -> Self:
        try:
            text = _Wording().vformat(TEMPLATES[code], (), facts)
        except (KeyError, TypeError, ValueError, OverflowError):  # As from a newer release.
            text = ", ".join([code, *(f"{name}={fact!r}" for name, fact in facts.items())])
        self = super().__new__(cls, text)
        self.code, self.facts = code, facts
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.facts


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            outer, _, inner = format_spec.partition("|")
            items = (
                each if isinstance(each, str) else (inner or " -> ").join(each) for each in value
            )
            return (outer or ", ").join(items) or "none"
        if "/" in format_spec:
            return f"{value:,} {format_spec.split('/')[value != 1]}"
        return format(value, format_spec)


def listed(edges: Sequence[Sequence[str]], most: int) -> Sentence:
    if len(edges) > most:
        return Sentence("edges-and-more", edges=edges[:most], more=len(edges) - most)
    return Sentence("edges", edges=edges)


def why(error: BaseException, message: str | None = None) -> Sentence:
    """The sentence that an error was raised with, or else one that quotes its message."""
    if error.args and isinstance(error.args[0], Sentence):
        return error.args[0]
    return Sentence("stopped", message=str(error) if message is None else message)


def to_stored(value: Any) -> Any:
    """Plain JSON values, with an object in place of each sentence."""
    if isinstance(value, Sentence):
        return {_CODE: value.code, **to_stored(value.facts)}
    if isinstance(value, dict):
        return {name: to_stored(each) for name, each in value.items()}
    return [*map(to_stored, value)] if isinstance(value, list | tuple) else value


def from_stored(entry: dict[str, Any]) -> Any:
    """The `object_hook` with which `json.loads` undoes `to_stored`."""
    return Sentence(entry.pop(_CODE), **entry) if isinstance(entry.get(_CODE), str) else entry
