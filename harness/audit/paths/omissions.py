"""Where a graph falls short of the data: effects it cannot carry, and edges it seems to lack."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from harness.audit.estimators.design import Design
from harness.audit.estimators.intervals import Combination, spreads
from harness.audit.roles import Contrast, Roles
from harness.graph import Edge
from harness.graph.dags import Dag

INDEPENDENCE_LEVEL = 0.01


class Route(Protocol):
    """An effect in the data: `total`, `direct`, or `through` the column `via`."""

    @property
    def kind(self) -> str: ...
    @property
    def via(self) -> str | None: ...
    @property
    def supported(self) -> bool: ...


class DataEffects(Protocol):
    @property
    def design(self) -> Design: ...
    @property
    def roles(self) -> Roles: ...
    @property
    def contrasts(self) -> Sequence[Contrast]: ...
    @property
    def effects(self) -> Sequence[Route]: ...


@dataclass(frozen=True)
class Independence:
    """The graph says that S tells nothing about `variable` once `given` is known."""

    variable: str
    given: tuple[str, ...]
    p_value: float
    """Corrected for the number of tests."""
    bears_on_outcome: bool

    @property
    def failed(self) -> bool:
        return self.p_value < INDEPENDENCE_LEVEL


def carries(dag: Dag, effect: Route, protected: str, outcome: str) -> bool:
    downstream = dag.descendants(protected)
    if effect.kind == "total":
        return outcome in downstream
    last = effect.via or protected
    return last in downstream and (last, outcome) in dag.edges


def implied_independences(evidence: DataEffects, dag: Dag) -> list[Independence]:
    """Test S against each variable that it is not joined to, given the parents of both."""
    design, roles = evidence.design, evidence.roles
    protected, downstream = roles.protected, dag.descendants(roles.protected)
    skipped = {protected, *dag.parents[protected], *dag.children[protected], *roles.confounders}
    adjust = [*dag.parents[protected], *(c for c in roles.confounders if c not in downstream)]
    # Those against the reference group are enough: if they are zero, so are the others.
    shifts = [c.shift for c in evidence.contrasts if c.versus == evidence.contrasts[0].versus]
    given, names, combinations = {}, [], []
    for name in dag.parents:
        if name not in skipped and not design.is_constant(name):
            given[name] = tuple(n for n in dict.fromkeys(dag.parents[name] + adjust) if n != name)
            fit = design.fit([*given[name], protected])
            for column in design.columns[name]:
                combinations += [
                    Combination(fit, design.vector([column]), shift) for shift in shifts
                ]
                names += [name] * len(shifts)
    p_values = dict.fromkeys(given, 1.0)
    for name, (fit, response, shift), spread in zip(
        names, combinations, spreads(design, combinations), strict=True
    ):
        p_value = spread.p_value(float(shift @ fit.coefficients(response))) * len(combinations)
        p_values[name] = min(p_values[name], p_value)
    bearing = dag.ancestors(roles.outcome) | {e.via for e in evidence.effects if e.supported}
    tests = [Independence(name, given[name], p_values[name], name in bearing) for name in given]
    return sorted(tests, key=lambda test: float(f"{test.p_value:.4g}"))


def missing_edges(evidence: DataEffects, dag: Dag, tests: Sequence[Independence]) -> list[Edge]:
    """The edges most likely to be missing, those that an effect on Y needs first."""
    protected, outcome = evidence.roles.protected, evidence.roles.outcome
    downstream = dag.descendants(protected)
    parts = [effect for effect in evidence.effects if effect.kind != "total"]
    edges = []
    for effect in parts:
        if effect.supported:
            last = effect.via or protected
            edges += [(protected, last)] * (last not in downstream) + [(last, outcome)]
    # Y also depends on S when the gap lies on a longer route, which the parts have located.
    located = any(edge not in dag.edges for edge in edges)
    edges += [
        (protected, test.variable)
        for test in sorted(tests, key=lambda test: not test.bears_on_outcome)
        if test.failed and not (test.variable == outcome and located)
    ]
    return [edge for edge in dict.fromkeys(edges) if edge not in dag.edges]
