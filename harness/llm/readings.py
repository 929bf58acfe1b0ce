"""What the readers made of a cell's replies: where each answer stood, and what was in doubt."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import TypedDict, TypeVar

from harness.llm.ambient import Ambient

T = TypeVar("T")
Span = tuple[int, int]
_MOST_WARNINGS = 3


class ReadingsJson(TypedDict):
    spans: dict[str, list[int]]
    refusals: dict[str, str]
    disagreements: dict[str, str]


class Readings:
    """Each mapping is keyed by the text that a reader was given."""

    def __init__(self) -> None:
        self.spans: dict[str, Span] = {}
        self.refusals: dict[str, str] = {}
        self.disagreements: dict[str, str] = {}

    def span_in(self, reply: str) -> Span | None:
        """The start and end of the part of `reply` that was taken for the answer."""
        return _entry_for(reply, self.spans)

    def refusal_of(self, reply: str) -> str | None:
        """Why `reply` could not be read, if it could not."""
        return _entry_for(reply, self.refusals)

    @property
    def warnings(self) -> list[str]:
        """Of the replies that the recording's edition and the newest read differently."""
        found = sorted(self.disagreements.values())
        if len(found) <= _MOST_WARNINGS:
            return found
        more = len(found) - _MOST_WARNINGS
        return [*found[:_MOST_WARNINGS], f"The editions differ on {more} more of the replies."]

    def as_json(self) -> ReadingsJson:
        spans = {text: list(span) for text, span in self.spans.items()}
        return {"spans": spans, "refusals": self.refusals, "disagreements": self.disagreements}

    def update(self, other: ReadingsJson) -> None:
        """Take in what was noted in another process."""
        self.spans |= {text: (start, end) for text, (start, end) in other["spans"].items()}
        self.refusals |= other["refusals"]
        self.disagreements |= other["disagreements"]


def _entry_for(reply: str, entries: Mapping[str, T]) -> T | None:
    # A reader is given only the complete lines of a reply that was cut off.
    return entries.get(reply) or entries.get(reply.rpartition("\n")[0])


_noted: Ambient[Readings | None] = Ambient("readings")


def noting_readings(readings: Readings | None) -> AbstractContextManager[None]:
    """Have the readers note what they read in `readings`."""
    return _noted.holding(readings)


def readings_in_use() -> Readings | None:
    candidates = set(_noted.candidates())
    return candidates.pop() if len(candidates) == 1 else None
