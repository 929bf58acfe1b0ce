"""The metrics that a record holds, each with the version of its definition."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from harness.graph import Graph
from harness.metrics.values import AuditedEffects

if TYPE_CHECKING:
    import pandas as pd

Section = Literal["metrics", "fidelity"]
Value = float | int | bool | None

AUDIT_VERSION = 2
"""Of the paper's audit, on which all of `fidelity` rests. Version 1 made a graph into one DAG by
the order of its variables. They agree on a DAG, unless the sample cannot tell its causes apart."""


@dataclass(frozen=True, eq=False)
class Case:
    """A graph on the reference's variables. Only the `fidelity` metrics get more than the two."""

    graph: Graph
    reference: Graph
    path: Sequence[str] | None = None
    audit: AuditedEffects | None = None
    reference_audit: AuditedEffects | None = None
    data: pd.DataFrame | None = None
    other_dags: Sequence[Graph] = ()
    """In `fidelity`, `graph` is one DAG that the method's answer allows, and these are the rest."""


@dataclass(frozen=True)
class Metric:
    fields: tuple[str, ...]
    section: Section
    version: int
    compute: Callable[[Case], Mapping[str, Value]]


METRICS: list[Metric] = []
Compute = TypeVar("Compute", bound=Callable[[Case], Mapping[str, Value]])


def metric(
    *fields: str, section: Section = "metrics", version: int = 1
) -> Callable[[Compute], Compute]:
    """Register a function that gives these fields of a record. One that it leaves out is null.

    Args:
        fields: The names under which the values are stored.
        section: `metrics` for what the two graphs alone decide, `fidelity` for the rest.
        version: Raise it when the definition changes, so that old values are not mixed with new.

    Example:
        @metric("excess")
        def excess(case):
            return {"excess": len(case.graph.edges) - len(case.reference.edges)}
    """

    def register(compute: Compute) -> Compute:
        if taken := set(fields) & {name for each in METRICS for name in each.fields}:
            raise ValueError(f"There is a metric called {min(taken)} already.")
        METRICS.append(Metric(fields, section, version, compute))
        return compute

    return register


def measure(case: Case, section: Section, only: Collection[str] | None = None) -> Any:
    """The values of a section's metrics, or of those that give `only` these fields."""
    values: dict[str, Value] = {}
    for each in METRICS:
        if each.section == section and (only is None or not set(each.fields).isdisjoint(only)):
            found = each.compute(case)
            values |= {name: found.get(name) for name in each.fields}
    return values


def versions(section: Section) -> dict[str, int]:
    """By field."""
    return {name: m.version for m in METRICS if m.section == section for name in m.fields}


def revised_metrics() -> dict[str, int]:
    """What a record's stamp states. A metric that it does not name is in version 1."""
    revised = {name: m.version for m in METRICS if m.version > 1 for name in m.fields}
    return {"audit": AUDIT_VERSION, **revised}
