"""The audit's two assumptions: in words, as knowledge for a search, and held against a graph."""

from __future__ import annotations

from collections.abc import Sequence

from harness.audit.request import ColumnRoles
from harness.audit.roles import Roles
from harness.graph import Graph, Knowledge


def with_assumptions(stated: Knowledge, roles: ColumnRoles, names: Sequence[str]) -> Knowledge:
    """An edge that the user requires stands, even against an assumption."""
    may_cause_s = {*roles.confounders, *roles.protected}
    barred = [(name, s) for s in roles.protected for name in names if name not in may_cause_s]
    barred += [(roles.outcome, n) for n in names if n not in (roles.outcome, *roles.after_outcome)]
    return stated.forbidding(edge for edge in barred if edge not in stated.required)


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
