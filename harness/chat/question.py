"""A call, with the way to read its reply."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias, TypeVar

from harness.chat.call import Call
from harness.chat.found_answer import FoundAnswer

T = TypeVar("T")
U = TypeVar("U")
Parser: TypeAlias = Callable[[str], FoundAnswer[T] | T | None]


@dataclass(frozen=True)
class Question(Generic[T]):
    """A call, with the way to read its reply."""

    call: Call
    parse: Parser[T]
    """Returns None for a reply that cannot be read. An empty list is a valid answer."""
    second_prompt: str | None = None
    """The wording of the second attempt, if it differs from the first."""

    def drawn(self, sample: int) -> Question[T]:
        """Another independent draw of the same question."""
        return replace(self, call=replace(self.call, sample=sample))

    def then(self, convert: Callable[[T], U]) -> Question[U]:
        """The same question, with `convert` applied to its answer."""

        def parse(text: str) -> FoundAnswer[U] | U | None:
            found = self.parse(text)
            if isinstance(found, FoundAnswer):
                return FoundAnswer(convert(found.answer), found.span)
            return None if found is None else convert(found)

        return Question(self.call, parse, self.second_prompt)
