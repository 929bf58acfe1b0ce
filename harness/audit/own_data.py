"""`audit`: a verdict on a user's own table."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.audit.findings import Findings
from harness.audit.paths.constraints import Constraints
from harness.audit.paths.stability import stability, usual_resamples
from harness.audit.roles import TOLERANCE, Roles
from harness.data import Problem, Table, clean_table, match_name
from harness.data.inputs import as_descriptions, as_frame, as_graph, as_names, column_names
from harness.data.problem import Engine
from harness.errors import InputError
from harness.graph import Edge, Graph
from harness.methods import Method, load_method
from harness.methods.calling.own_table import call_method

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from harness.llm.provider import Provider

FEWEST_ROWS = 10


def audit(
    data: pd.DataFrame | str | Path,
    protected: str,
    outcome: str,
    *,
    graph: Graph | nx.Graph | str | Path | None = None,
    method: str | Path | Method | None = None,
    confounders: Iterable[str] = (),
    after_outcome: Iterable[str] = (),
    legitimate: Iterable[str] = (),
    forbid: Iterable[Edge | str] = (),
    require: Iterable[Edge | str] = (),
    reference_group: str | None = None,
    tolerance: float = TOLERANCE,
    bootstrap: int | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    variables: Mapping[str, str] | str | Path | None = None,
    domain: str = "",
    provider: Provider | None = None,
    engine: Engine = "fast",
    seed: int = 0,
) -> dict[str, Any]:
    """Audit the effect of `protected` on `outcome`, with a given `graph` or a `method`'s.

    The result is the `audit` object that docs/audit.md describes.
    """
    if (graph is None) == (method is None):
        raise InputError("An audit needs a graph; give either --graph FILE or --method NAME.")
    if not 0 < tolerance < math.inf:
        raise InputError(f"--tolerance cannot be {tolerance:g}; give a number above 0.")
    if bootstrap is not None and bootstrap < 0:
        raise InputError(f"--bootstrap cannot be {bootstrap}; give 0 or more.")
    finder, frame = None if method is None else load_method(method), as_frame(data)
    names = column_names(frame)
    roles = _roles(names, protected, outcome, confounders, after_outcome, legitimate)
    constraints = Constraints.read(as_names(forbid), as_names(require), names)
    given = None if graph is None else as_graph(graph, names)
    named = [protected, outcome, *roles.confounders, *roles.legitimate]
    named += [name for edge in constraints.required for name in edge]
    table = clean_table(
        frame, keep=named, categorical=as_names(categorical), ignore=as_names(ignore)
    )
    _check_table(table, roles)
    problem = table.problem(
        descriptions=as_descriptions(variables, names),
        domain=domain,
        protected=roles.protected,
        outcome=roles.outcome,
        seed=seed,
        engine=engine,
    )
    reference = _reference_code(table, roles.protected, reference_group)

    def learn(sample: Problem) -> Graph:
        assert finder is not None
        return call_method(finder, sample, provider)

    found = learn(problem) if given is None else _on_columns(given, problem)
    audited, removed = constraints.apply(found)
    after = roles.after_outcome + (tuple(audited.downstream(roles.outcome)) if given else ())
    before = (roles.protected, *roles.confounders)
    after = tuple(n for n in dict.fromkeys(after) if n in audited.nodes and n not in before)
    roles = replace(roles, after_outcome=after)

    report = Findings(table, audited, roles, reference).report(tolerance)
    notes = [*table.warnings, *found.warnings]
    if removed:
        notes.append(f"To break cycles, {', '.join(map(' -> '.join, removed))} had to go.")
    report |= {"method": finder and finder.name, "edges_removed": [list(e) for e in removed]}
    report["stability"] = None
    if finder and finder.uses_data and not finder.uses_model:
        if resamples := usual_resamples(problem) if bootstrap is None else bootstrap:
            paths = dict.fromkeys(tuple(p["nodes"]) for g in report["groups"] for p in g["paths"])
            report["stability"] = stability(
                lambda sample: constraints.apply(learn(sample))[0],
                *(problem, roles, audited, paths, resamples),
            )
        elif bootstrap is None:
            notes.append("On so large a table, discovery is rerun only with --bootstrap N.")
    elif bootstrap:
        notes.append("--bootstrap applies only to a method that reads the data and asks no model.")
    return report | {"warnings": list(dict.fromkeys([*notes, *report["warnings"]]))}


def _roles(names: list[str], protected: str, outcome: str, *lists: Iterable[str]) -> Roles:
    start, end = match_name(protected, names), match_name(outcome, names)
    if start == end:
        raise InputError(
            f"{start} is both the protected attribute and the outcome; name two columns."
        )
    flags = "--confounders", "--after-outcome", "--legitimate"
    matched = [tuple(dict.fromkeys(match_name(n, names) for n in as_names(each))) for each in lists]
    taken = {start: "--protected", end: "--outcome"}
    for flag, group in zip(flags, matched, strict=True):
        for name in group:
            if taken.setdefault(name, flag) != flag:
                raise InputError(f"{name} is in both {taken[name]} and {flag}; give it one role.")
    return Roles(start, end, *matched)


def _check_table(table: Table, roles: Roles) -> None:
    if (rows := len(table.frame)) < FEWEST_ROWS:
        raise InputError(
            f"The table has {rows} complete rows; an audit needs at least {FEWEST_ROWS}."
        )
    for name in (roles.protected, roles.outcome):
        if table.frame[name].min() == table.frame[name].max():
            raise InputError(
                f"{name} is the same in every complete row; give data in which it varies."
            )
    if len(states := table.levels.get(roles.outcome, ())) > 2:
        raise InputError(
            f"The outcome {roles.outcome} has {len(states)} categories; recode it as a number, or "
            "as one category against the rest."
        )


def _reference_code(table: Table, protected: str, group: str | None) -> int:
    """The named group or, by default, the largest."""
    labels = table.levels.get(protected)
    if labels is None:
        if group is not None:
            raise InputError(f"{protected} has no groups; add it to --categorical if it should.")
        return 0
    if group is None:
        return int(table.frame[protected].value_counts().sort_index().idxmax())
    return labels.index(match_name(str(group), labels, "group"))


def _on_columns(graph: Graph, problem: Problem) -> Graph:
    """The graph over the columns that are in use, in their order."""
    used = set(problem.variables)
    edges, lines = ([e for e in each if set(e) <= used] for each in (graph.edges, graph.undirected))
    gone = [name for name in graph.nodes if name not in used and any(name in e for e in graph.arcs)]
    notes = [f"The graph's edges at {', '.join(gone)} were left out with the column."] * bool(gone)
    return Graph(problem.variables, edges, lines, warnings=[*graph.warnings, *notes])
