"""What the guided methods need of an edition's sampler."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from harness.data.problem import Problem
from harness.graph import Edge, Graph, TraceStep
from harness.learning.arrays import Floats


class Posterior(Protocol):
    def edges(self) -> Floats:
        """The probability of each edge."""

    def dags(self) -> Iterator[list[tuple[int, int]]]:
        """DAGs drawn from the posterior."""


class Tally(Protocol):
    """A model's votes for edges. Matrices follow the order of `names`."""

    problem: Problem
    names: list[str]
    index: dict[str, int]
    trace: list[TraceStep]

    def vote_on_graphs(
        self, graphs: Sequence[list[Edge]], scores: Sequence[float], asked: Sequence[Edge]
    ) -> TraceStep:
        """Count whole graphs, each with its score for coherence."""

    def vote(self, edges: Iterable[Edge], asked: Iterable[Edge]) -> None:
        """Count one answer, which named `edges` out of those that it was `asked` about."""

    def weigh(self, leaning: Floats | None = None) -> Posterior: ...

    def ranked(self, chances: Floats) -> list[Edge]:
        """The likely edges, the likeliest first."""

    def graph(self, edges: Sequence[Edge], chances: Floats, *warnings: str) -> Graph: ...
