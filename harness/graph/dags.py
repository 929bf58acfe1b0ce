"""`Dag`: an acyclic graph, indexed for questions about its routes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter

from harness.graph.graph import Graph
from harness.graph.reachability import Edge, acyclic_subset, reachable


class Dag:
    def __init__(self, nodes: Sequence[str], edges: Iterable[Edge]) -> None:
        self.edges = dict.fromkeys(edges)  # A set that keeps its order.
        self.parents: dict[str, list[str]] = {node: [] for node in nodes}
        self.children: dict[str, list[str]] = {node: [] for node in nodes}
        for cause, effect in self.edges:
            self.parents[effect].append(cause)
            self.children[cause].append(effect)
        self.order = list(TopologicalSorter(self.parents).static_order())

    def descendants(self, node: str) -> set[str]:
        """`node` and all that is downstream of it."""
        return reachable(self.children, node)

    def ancestors(self, node: str) -> set[str]:
        """`node` and all that is upstream of it."""
        return reachable(self.parents, node)

    def between(self, start: str, end: str) -> list[str]:
        """The nodes on any path from `start` to `end`, in causal order."""
        inside = self.descendants(start) & self.ancestors(end)
        return [node for node in self.order if node in inside]

    def count_paths(self, start: str, end: str, avoiding: Iterable[str] = ()) -> int:
        counts, closed = {start: 1}, set(avoiding)
        for node in self.between(start, end)[1:]:
            if node not in closed:
                counts[node] = sum(counts.get(parent, 0) for parent in self.parents[node])
        return counts.get(end, 0)


def without_feedback(graph: Graph) -> tuple[Dag, list[Edge]]:
    """The DAG that the paper audits, and the arcs that were removed to make it.

    Arcs are taken in the graph's order, directed edges first, and one that closes a cycle goes.
    """
    dag = Dag(graph.nodes, acyclic_subset(graph.arcs))
    return dag, [arc for arc in graph.arcs if arc not in dag.edges]
