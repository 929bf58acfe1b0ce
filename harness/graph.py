"""`Graph`: named directed and undirected edges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from harness.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

Edge = tuple[str, str]


@dataclass(frozen=True, init=False)
class Graph:
    """A causal graph. It may hold cycles, since some methods return them.

    Edges are kept once each and sorted by the order of `nodes`, so equal graphs compare equal.
    `confidence`, `warnings` and `trace` are what a method says about its answer. They are stored
    with the record and take no part in equality.
    """

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    undirected: tuple[Edge, ...]
    confidence: Mapping[Edge, float] = field(compare=False, repr=False)
    warnings: tuple[str, ...] = field(compare=False, repr=False)
    trace: tuple[dict[str, Any], ...] = field(compare=False, repr=False)

    def __init__(
        self,
        nodes: Iterable[str],
        edges: Iterable[Edge] = (),
        undirected: Iterable[Edge] = (),
        confidence: Mapping[Edge, float] | None = None,
        warnings: Iterable[str] = (),
        trace: Iterable[dict[str, Any]] = (),
    ) -> None:
        position = {name: index for index, name in enumerate(dict.fromkeys(nodes))}
        names = tuple(position)

        def positions(edge: Edge) -> tuple[int, int]:
            cause, effect = edge
            for name in (cause, effect):
                if name not in position:
                    raise InputError(
                        f"The edge {cause} -> {effect} names {name!r}, which is not one of the "
                        "graph's variables; correct the name or remove the edge."
                    )
            if cause == effect:
                raise InputError(f"The edge {cause} -> {effect} is a self-loop; remove it.")
            return position[cause], position[effect]

        arrows = {positions(edge) for edge in edges}
        lines = {
            (min(i, j), max(i, j))
            for i, j in map(positions, undirected)
            if (i, j) not in arrows and (j, i) not in arrows
        }
        for name, value in {
            "nodes": names,
            "edges": tuple((names[i], names[j]) for i, j in sorted(arrows)),
            "undirected": tuple((names[i], names[j]) for i, j in sorted(lines)),
            "confidence": dict(confidence or {}),
            "warnings": tuple(warnings),
            "trace": tuple(trace),
        }.items():
            object.__setattr__(self, name, value)

    @property
    def has_cycle(self) -> bool:
        """Whether the directed edges alone form a cycle."""
        return len(acyclic_subset(self.edges)) < len(self.edges)

    @property
    def is_dag(self) -> bool:
        return not self.undirected and not self.has_cycle

    @property
    def arcs(self) -> tuple[Edge, ...]:
        """The directed edges, then each undirected edge in both directions."""
        return self.edges + tuple(arc for a, b in self.undirected for arc in ((a, b), (b, a)))

    def parents(self, node: str) -> tuple[str, ...]:
        return tuple(cause for cause, effect in self.edges if effect == node)

    def children(self, node: str) -> tuple[str, ...]:
        return tuple(effect for cause, effect in self.edges if cause == node)

    def with_warnings(self, *warnings: str) -> Graph:
        return replace(self, warnings=self.warnings + warnings)

    def renamed(self, names: Mapping[str, str]) -> Graph:
        """The same graph with the nodes in `names` renamed. The trace keeps the old names."""

        def rename(edge: Edge) -> Edge:
            return names.get(edge[0], edge[0]), names.get(edge[1], edge[1])

        return Graph(
            [names.get(node, node) for node in self.nodes],
            map(rename, self.edges),
            map(rename, self.undirected),
            {rename(edge): value for edge, value in self.confidence.items()},
            self.warnings,
            self.trace,
        )

    def to_networkx(self) -> nx.DiGraph:
        """A `DiGraph` in which an undirected edge is two arcs with `undirected=True`."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.edges)
        graph.add_edges_from(self.arcs[len(self.edges) :], undirected=True)
        return graph

    @classmethod
    def from_networkx(cls, graph: nx.Graph) -> Graph:
        """The inverse of `to_networkx`. Every edge of an undirected `nx.Graph` is undirected."""
        edges: list[Edge] = []
        undirected: list[Edge] = []
        for a, b, marked in graph.edges(data="undirected", default=False):
            (undirected if marked or not graph.is_directed() else edges).append((str(a), str(b)))
        return cls(map(str, graph.nodes), edges, undirected)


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
        seen, stack = {start}, [start]
        while stack:
            node = stack.pop()
            if node == goal:
                return True
            fresh = [child for child in self._children[node] if child not in seen]
            seen.update(fresh)
            stack.extend(fresh)
        return False


def acyclic_subset(edges: Iterable[Edge]) -> list[Edge]:
    """The greedy projection: each edge in turn is kept unless it closes a cycle."""
    dag = GrowingDag()
    for edge in edges:
        dag.add(edge)
    return dag.edges
