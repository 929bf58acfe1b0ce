"""The verdict beside the paper's audit, from least squares alone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.audit.estimators.evidence import Effect, Evidence
from harness.audit.paths.omissions import Independence, carries
from harness.audit.result import VerdictName
from harness.graph.dags import Dag
from harness.sentences import Sentence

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
        reason = Sentence(
            "ruled-out-effect", protected=protected, outcome=outcome, tolerance=tolerance
        )
        return Verdict("within-tolerance", reason)
    supported = sorted(
        (effect for effect in evidence.effects if effect.supported and not cleared),
        key=lambda effect: (effect.kind != "total", -round(abs(effect.measured.estimate), 9)),
    )
    if not supported and not evidence.nonlinear:
        return _inconclusive(evidence, tolerance)

    cited = supported[0] if supported else None
    finding = _describe(evidence, cited)
    if not any(outcome in dag.descendants(protected) for dag in dags):
        reason = Sentence(
            "effect-without-path", effect=finding, protected=protected, outcome=outcome
        )
        return Verdict("missed-by-graph", reason)
    for effect in supported:
        if not any(carries(dag, effect, protected, outcome) for dag in dags):
            reason = Sentence("effect-not-carried", effect=_describe(evidence, effect))
            return Verdict("missed-by-graph", reason)
    for test in tests:
        if test.failed and test.bears_on_outcome:
            name = test.variable
            if name != outcome:
                name = Sentence("bearing-on", name=name, outcome=outcome)
            reason = Sentence(
                "dependence-ruled-out", effect=finding, name=name, protected=protected
            )
            return Verdict("missed-by-graph", reason)
    return Verdict("effect-found", Sentence("effect-carried", effect=finding))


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
        Sentence(
            "unsettled",
            rows=rows,
            protected=roles.protected,
            outcome=roles.outcome,
            tolerance=tolerance,
            needed=rounded_up(needed),
        ),
    )


def _describe(evidence: Evidence, effect: Effect | None) -> str:
    protected, outcome = evidence.roles.protected, evidence.roles.outcome
    if effect is None:
        if evidence.nonlinear and evidence.nonlinear.modifier:
            modifier = evidence.nonlinear.modifier
            return Sentence("varying-effect", protected=protected, outcome=outcome, name=modifier)
        return Sentence("nonlinear-effect", protected=protected, outcome=outcome)
    contrast, interval = effect.contrast, effect.measured
    if contrast.group is not None:
        protected = Sentence(
            "contrast", name=protected, group=str(contrast.group), versus=str(contrast.versus)
        )
    estimate, low, high = (
        round(float(each), 2) for each in (interval.estimate, interval.low, interval.high)
    )
    size = Sentence("effect-size", estimate=estimate, low=low, high=high)
    if effect.via:
        return Sentence(
            "effect-through", protected=protected, outcome=outcome, name=effect.via, size=size
        )
    return Sentence("effect", kind=effect.kind, protected=protected, outcome=outcome, size=size)
