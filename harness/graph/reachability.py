"""What leads where, and how to add edges without closing a cycle."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Edge = tuple[str, str]
Node = TypeVar("Node", bound=Hashable)


def reachable(steps: Mapping[Node, Iterable[Node]], start: Node) -> set[Node]:
    """`start`, and every node that some chain of `steps` leads to from it."""
    seen, stack = {start}, [start]
    while stack:
        fresh = set(steps.get(stack.pop(), ())) - seen
        seen |= fresh
        stack += fresh
    return seen


class GrowingDag:
    """A DAG built one edge at a time, which turns down any edge that would close a cycle."""

    def __init__(self) -> None:
        self.edges: list[Edge] = []
        self._children: dict[str, list[str]] = defaultdict(list)

    def add(self, edge: Edge) -> bool:
        """Add `edge` unless it closes a cycle, and say whether the DAG now holds it."""
        cause, effect = edge
        if effect in self._children[cause]:
            return True
        if self.reaches(effect, cause):
            return False
        self._children[cause].append(effect)
        self.edges.append(edge)
        return True

    def reaches(self, start: str, goal: str) -> bool:
        return goal in reachable(self._children, start)


def acyclic_subset(edges: Iterable[Edge]) -> list[Edge]:
    """The greedy projection: each edge in turn is kept unless it closes a cycle."""
    dag = GrowingDag()
    for edge in edges:
        dag.add(edge)
    return dag.edges
