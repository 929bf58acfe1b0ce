"""Where each answer stood in its reply, for `harness show` and the site to mark."""

from dataclasses import dataclass, field
from typing import TypeVar

from harness.chat.found_answer import FoundAnswer, Span, Unreadable
from harness.chat.question import Parser

T = TypeVar("T")


@dataclass
class Readings:
    spans: dict[str, Span] = field(default_factory=dict)
    """By the text that a reader was given."""

    def read(self, text: str, parse: Parser[T]) -> T | None:
        """What `parse` makes of a reply, or None if it is unreadable."""
        try:
            found = parse(text)
        except Unreadable:
            return None
        if not isinstance(found, FoundAnswer):
            return found
        self.spans[text] = found.span
        return found.answer

    def span_in(self, reply: str) -> Span | None:
        # A reader is given only the complete lines of a reply that was cut off.
        return self.spans.get(reply) or self.spans.get(reply.rpartition("\n")[0])
