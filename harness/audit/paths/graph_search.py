"""The graph to audit: the user's own, or one that a method finds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from harness.audit.checks.sentences import listed
from harness.audit.paths.constraints import with_assumptions
from harness.audit.paths.stability import stability, usual_resamples
from harness.audit.request import ColumnRoles, Progress
from harness.audit.result import Stability
from harness.audit.roles import Roles
from harness.audit.sample.attributes import Attribute
from harness.audit.sample.prepared import Prepared
from harness.audit.sample.weights import unfolded
from harness.data import Problem, Table
from harness.graph import Edge, Graph, Knowledge
from harness.methods.calling.own_table import MethodRunner


@dataclass
class SettledGraph:
    """Over the columns that are in use, obeying what the user stated, and with no cycle."""

    graph: Graph
    removed: list[Edge]
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, graph: Graph, columns: Sequence[str], stated: Knowledge) -> SettledGraph:
        used = set(columns)
        edges, lines, hidden = (
            [edge for edge in each if set(edge) <= used]
            for each in (graph.edges, graph.undirected, graph.bidirected)
        )
        edited, removed = stated.edit(Graph(columns, edges, lines, bidirected=hidden))
        notes = list(graph.warnings)
        joined = {name for edge in (*graph.arcs, *graph.bidirected) for name in edge}
        if gone := [name for name in graph.nodes if name in joined - used]:
            notes.append(f"The graph's edges at {', '.join(gone)} were left out with the column.")
        if removed:
            notes.append(f"To break cycles, {', '.join(map(' -> '.join, removed))} had to go.")
        return cls(edited, removed, notes)

    def around(self, attribute: Attribute) -> Graph:
        """With the columns of an intersection as one node."""
        if len(attribute.columns) == 1:
            return self.graph
        graph, names = self.graph, dict.fromkeys(attribute.columns, attribute.name)
        edges, lines, hidden = (
            [(names.get(a, a), names.get(b, b)) for a, b in each if not {a, b} <= set(names)]
            for each in (graph.edges, graph.undirected, graph.bidirected)
        )
        nodes = (names.get(node, node) for node in graph.nodes)
        return Knowledge().edit(Graph(nodes, edges, lines, bidirected=hidden))[0]


class Discovery:
    """A method sees the complete rows, and is told the audit's assumptions."""

    def __init__(
        self, runner: MethodRunner, problem: Problem, stated: Knowledge, roles: ColumnRoles
    ) -> None:
        self._runner, self._stated = runner, stated
        names = problem.variables
        self._problem = replace(
            problem, knowledge=with_assumptions(stated.among(names), roles, names)
        )

    def find(self, columns: Sequence[str], progress: Progress) -> SettledGraph:
        name = self._runner.method.name
        progress(f"Finding the graph with {name}", None)
        found = SettledGraph.of(self._runner(self._problem), columns, self._stated)
        if unseen := [column for column in columns if column not in self._problem.variables]:
            found.warnings.append(
                f"{name} did not see {listed(unseen)}, so the graph has no edge there."
            )
        return found

    def rerun(
        self,
        graph: Graph,
        roles: Roles,
        paths: Iterable[Sequence[str]],
        bootstrap: int | None,
        progress: Progress,
    ) -> tuple[Stability | None, list[str]]:
        """How stable the graph is, or any reason why that was not measured."""
        method, problem = self._runner.method, self._problem
        if not method.uses_data or method.uses_model:
            why = "--bootstrap applies only to a method that reads the data and asks no model."
            return None, [why] * bool(bootstrap)
        resamples = usual_resamples(problem) if bootstrap is None else bootstrap
        if not resamples:
            why = "On so large a table, discovery is rerun only with --bootstrap N."
            return None, [why] * (bootstrap is None)

        def learn(sample: Problem) -> Graph:
            return self._stated.edit(self._runner(sample))[0]

        return stability(learn, problem, roles, graph, paths, resamples, progress), []


def table_to_search(
    complete: Table, roles: ColumnRoles, prepared: Prepared
) -> tuple[Table, list[str]]:
    """Without the weights and the label, and with a row for each person that a count stands for."""
    frame, notes = complete.frame, []
    if complete.rows_dropped:
        notes.append(f"The graph was found on the {len(frame):,} rows that have no blank.")
    if roles.weights and prepared.weight_kind == "counts":
        counts = frame[roles.weights].to_numpy()
        if states := complete.levels.get(roles.weights):
            counts = np.array([*map(float, states)])[counts]
        frame = frame.iloc[unfolded(counts)[0]].reset_index(drop=True)
    elif roles.weights:
        notes.append("The graph was found without the survey weights.")
    frame = frame.drop(columns=[name for name in (roles.weights, roles.label) if name])
    levels = {name: states for name, states in complete.levels.items() if name in frame}
    return Table(frame, levels), notes
