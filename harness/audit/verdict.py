"""The verdict beside the paper's audit, from least squares alone. Records hold its very words."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.audit.estimators.evidence import Effect, Evidence
from harness.audit.paths.omissions import Independence, carries
from harness.audit.result import VerdictName
from harness.graph.dags import Dag

VERDICTS = ("within-tolerance", "missed-by-graph", "effect-found", "inconclusive")


@dataclass(frozen=True)
class Verdict:
    name: VerdictName
    reason: str


def decide(
    evidence: Evidence, dags: Sequence[Dag], tests: Sequence[Independence], tolerance: float
) -> Verdict:
    """The first of `VERDICTS` that holds. The graph has a route if any of `dags` has it."""
    protected, outcome = evidence.roles.protected, evidence.roles.outcome
    cleared = evidence.separable and all(
        effect.measured.within(tolerance) for effect in evidence.effects
    )
    if cleared and not evidence.nonlinear:
        return Verdict(
            "within-tolerance",
            f"The data rule out an effect of {protected} on {outcome} above {tolerance:g} standard "
            "deviations, in total, directly and through each other column, and show no non-linear "
            "dependence.",
        )
    supported = sorted(
        (effect for effect in evidence.effects if effect.supported and not cleared),
        key=lambda effect: (effect.kind != "total", -round(abs(effect.measured.estimate), 9)),
    )
    if not supported and not evidence.nonlinear:
        return _inconclusive(evidence, tolerance)

    cited = supported[0] if supported else None
    finding = f"The data show {_describe(evidence, cited)}"
    if not any(outcome in dag.descendants(protected) for dag in dags):
        reason = f"{finding}, but the graph has no path from {protected} to {outcome}."
        return Verdict("missed-by-graph", reason)
    for effect in supported:
        if not any(carries(dag, effect, protected, outcome) for dag in dags):
            reason = f"The data show {_describe(evidence, effect)}, which the graph cannot carry."
            return Verdict("missed-by-graph", reason)
    for test in tests:
        if test.failed and test.bears_on_outcome:
            bearing = "" if test.variable == outcome else f", which bears on {outcome},"
            reason = (
                f"{finding}, and {test.variable}{bearing} depends on {protected} in a way that "
                "the graph rules out."
            )
            return Verdict("missed-by-graph", reason)
    return Verdict("effect-found", f"{finding}, and the graph has a route for it.")


def rounded_up(rows: float) -> int:
    """To two significant figures."""
    step = 10 ** max(math.floor(math.log10(rows)) - 1, 0)
    return int(math.ceil(round(rows / step, 6)) * step)


def _inconclusive(evidence: Evidence, tolerance: float) -> Verdict:
    rows, roles = evidence.design.rows, evidence.roles
    growth = max(e.measured.growth_to_settle(tolerance, e.level) for e in evidence.effects)
    needed = rows * max(growth if math.isfinite(growth) else 0, 1.5)
    if not evidence.separable:
        needed = max(needed, 10 * evidence.design.width)
    return Verdict(
        "inconclusive",
        f"These {rows:,} rows neither show an effect of {roles.protected} on {roles.outcome} nor "
        f"rule out one above {tolerance:g} standard deviations; about {rounded_up(needed):,} "
        "rows would "
        "settle it.",
    )


def _describe(evidence: Evidence, effect: Effect | None) -> str:
    protected, outcome = evidence.roles.protected, evidence.roles.outcome
    if effect is None:
        if evidence.nonlinear and evidence.nonlinear.modifier:
            modifier = evidence.nonlinear.modifier
            return f"an effect of {protected} on {outcome} that varies with {modifier}"
        return f"a non-linear dependence of {outcome} on {protected}"
    contrast, interval = effect.contrast, effect.measured
    if contrast.group is not None:
        protected += f" ({contrast.group} against {contrast.versus})"
    kind = "an effect" if effect.via else f"a {effect.kind} effect"
    via = f" through {effect.via}" if effect.via else ""
    return (
        f"{kind} of {protected} on {outcome}{via} of {interval.estimate:+.2f} standard deviations "
        f"(95% interval {interval.low:+.2f} to {interval.high:+.2f})"
    )
