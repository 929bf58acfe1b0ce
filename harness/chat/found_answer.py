"""What a reader gives: an answer with its place in the reply, or the reason for a refusal."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
Span = tuple[int, int]


@dataclass(frozen=True)
class FoundAnswer(Generic[T]):
    answer: T
    span: Span


class Unreadable(Exception):
    """The reply states no answer, or leaves doubt about which is its answer."""
