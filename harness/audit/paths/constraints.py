"""Edges that the user forbids or requires, and where a graph disagrees with the assumptions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.audit.roles import Roles
from harness.data.names import match_name
from harness.errors import InputError
from harness.graph import Edge, Graph, acyclic_subset


@dataclass(frozen=True)
class Constraints:
    forbidden: tuple[Edge, ...] = ()
    required: tuple[Edge, ...] = ()

    @classmethod
    def read(
        cls, forbid: Iterable[Edge | str], require: Iterable[Edge | str], names: Sequence[str]
    ) -> Constraints:
        forbidden, required = (tuple(_edge(e, names) for e in each) for each in (forbid, require))
        if both := [edge for edge in required if edge in forbidden]:
            raise InputError(f"{' -> '.join(both[0])} is both forbidden and required; choose one.")
        if len(acyclic_subset(required)) < len(set(required)):
            raise InputError("The required edges form a cycle; leave one of them out.")
        return cls(forbidden, required)

    def apply(self, graph: Graph) -> tuple[Graph, list[Edge]]:
        """The graph with the constraints met and no cycle, and the edges removed for cycles."""
        forbidden = set(self.forbidden)
        lines = [line for line in graph.undirected if forbidden.isdisjoint([line, line[::-1]])]
        pointed = [
            arc for a, b in graph.undirected if (a, b) not in lines for arc in ((a, b), (b, a))
        ]
        wanted = [e for e in (*self.required, *graph.edges, *pointed) if e not in forbidden]
        kept = acyclic_subset(wanted)
        removed = sorted(set(wanted) - set(kept), key=wanted.index)
        return Graph(graph.nodes, kept, lines), removed


def _edge(given: Edge | str, names: Sequence[str]) -> Edge:
    ends = given.split("->") if isinstance(given, str) else list(given)
    if len(ends) != 2:
        raise InputError(f"{given!r} is not an edge; write it as 'cause->effect', with the quotes.")
    cause, effect = (match_name(end.strip(), names) for end in ends)
    if cause == effect:
        raise InputError(f"The edge {cause} -> {effect} is a self-loop; remove it.")
    return cause, effect


def assumptions(roles: Roles) -> list[str]:
    def but(names: Sequence[str]) -> str:
        return f", except {', '.join(names)}" if names else ""

    return [
        f"No column causes {roles.protected}{but(roles.confounders)}.",
        f"{roles.outcome} causes no column{but(roles.after_outcome)}.",
    ]


def disagreements(graph: Graph, roles: Roles) -> list[str]:
    start, end = roles.protected, roles.outcome
    found = {
        f"In the graph, {start} is caused by {{}}, which the audit assumes it is not; if the graph "
        "is right, add that to --confounders.": [
            name for name in graph.parents(start) if name not in roles.confounders
        ],
        f"In the graph, {end} causes {{}}, which the audit assumes it does not; if the graph is "
        "right, add that to --after-outcome.": [
            name for name in graph.children(end) if name not in (*roles.after_outcome, start)
        ],
        f"In the graph, {start} causes {{}}, given as a confounder; any effect through it is "
        "hidden from this audit.": [n for n in graph.downstream(start) if n in roles.confounders],
        f"In the graph, {end} is caused by {{}}, given as coming after it.": [
            name for name in roles.after_outcome if end in graph.downstream(name)
        ],
    }
    return [", ".join(names).join(text.rsplit("{}", 1)) for text, names in found.items() if names]
