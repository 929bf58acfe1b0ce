"""`Graph`: named directed and undirected edges."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from harness.errors import InputError
from harness.graph.reachability import Edge, acyclic_subset, reachable
from harness.graph.trace import TraceStep

if TYPE_CHECKING:
    import networkx as nx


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
    trace: tuple[TraceStep, ...] = field(compare=False, repr=False)
    bidirected: tuple[Edge, ...] = field(repr=False)
    """Pairs with a hidden common cause. They are no arcs, so only an audit takes notice of them."""

    def __init__(
        self,
        nodes: Iterable[str],
        edges: Iterable[Edge] = (),
        undirected: Iterable[Edge] = (),
        confidence: Mapping[Edge, float] | None = None,
        warnings: Iterable[str] = (),
        trace: Iterable[TraceStep | Mapping[str, Any]] = (),
        bidirected: Iterable[Edge] = (),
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
        confounded = {(min(i, j), max(i, j)) for i, j in map(positions, bidirected)}
        for name, value in {
            "nodes": names,
            "edges": tuple((names[i], names[j]) for i, j in sorted(arrows)),
            "undirected": tuple((names[i], names[j]) for i, j in sorted(lines)),
            "confidence": dict(confidence or {}),
            "warnings": tuple(warnings),
            "trace": tuple(trace),
            "bidirected": tuple((names[i], names[j]) for i, j in sorted(confounded)),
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

    def downstream(self, node: str) -> list[str]:
        """What the directed edges lead to from `node`, in the order of `nodes`."""
        children: dict[str, list[str]] = {name: [] for name in self.nodes}
        for cause, effect in self.edges:
            children[cause].append(effect)
        below = reachable(children, node) - {node}
        return [name for name in self.nodes if name in below]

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
            map(rename, self.bidirected),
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
