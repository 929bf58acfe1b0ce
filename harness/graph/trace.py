"""A method's trace: the steps that led to its graph."""

from collections.abc import Sequence
from typing import Required, TypedDict


class Dropped(TypedDict):
    edge: Sequence[str]
    reason: str


class Candidate(TypedDict):
    edges: Sequence[Sequence[str]]
    score: float


class TraceStep(TypedDict, total=False):
    """The keys that reports know. A method may add others, which are stored as they are."""

    step: Required[str]
    note: str
    node: str
    """The variable, or the part of a split graph, that the step is about."""
    added: Sequence[Sequence[str]]
    dropped: Sequence[Dropped]
    candidates: Sequence[Candidate]
    kept: Sequence[int]
    """Positions in `candidates`."""
    path: Sequence[str]
    probability: float
