"""The checks that go beyond a mean: subgroups, spread, curves, errors and lost rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from harness.audit.checks.check import AuditCheck
from harness.audit.checks.effects import Effects
from harness.audit.checks.labels import Labels
from harness.audit.checks.lost_rows import widened
from harness.audit.checks.spread import tail_gaps, tails
from harness.audit.checks.subgroups import (
    FEWEST_ROWS,
    Subgroup,
    unmatched_states,
    worst_bends,
    worst_subgroups,
)
from harness.audit.checks.tolerances import rate_limits
from harness.audit.estimators.evidence import NONLINEAR_LEVEL, PARTS_LEVEL
from harness.audit.estimators.measured import ZERO, Measured
from harness.audit.result import CheckKind

_APART = 3.5
"""In standard errors: how far a subgroup must lie from an effect on everyone, to be named."""
_SUBGROUP: CheckKind = "subgroup"
_CURVE: CheckKind = "curve"


class Guards:
    def __init__(self, effects: Effects) -> None:
        self._effects, self._adjuster = effects, effects.adjuster
        self._sample = sample = effects.sample
        self._tolerance = -effects.rules.tolerance, effects.rules.tolerance
        self._tails = tails(sample)
        self.labels = Labels(self._adjuster, sample.roles.label) if sample.roles.label else None

    def checks(self, judged: list[AuditCheck], share: float) -> Iterator[AuditCheck]:
        """For the pair of groups whose effects are `judged`, the whole first."""
        whole = judged[0]
        if whole.rows >= 4 * FEWEST_ROWS:
            yield from self._searches(judged, share * NONLINEAR_LEVEL)
        if self.labels:
            yield from self._errors(self.labels, whole, share * PARTS_LEVEL / 2)
        if len(self._sample.lost.weights):
            bounds, rows = widened(self._sample, whole.pair, whole.measured)
            if rows:
                lost = replace(whole, kind="lost-rows", measured=bounds, rows=rows, ratio=None)
                yield replace(lost, may_accuse=False, doubt=None)

    def _errors(self, labels: Labels, whole: AuditCheck, level: float) -> Iterator[AuditCheck]:
        sample, pair, rules = self._sample, whole.pair, self._effects.rules
        comparison, doubt = self._adjuster.compare(pair, self._effects.held_fixed), None
        if (unknown := labels.unknown_share(pair)) > rules.tolerance / 4:
            doubt = f"{sample.roles.label} is blank for {unknown:.0%} of a group"
        for where, gap, among, usual in labels.gaps(comparison):
            own = comparison.rows[among & (comparison.lever > 0 if sample.groups else True)]
            limits = self._tolerance
            # A low error rate is seldom known to a fifth, so only a clear gap meets the ratio rule.
            if sample.binary and gap.p_value < level:
                limits = self._rate_limits(sample.outcome[own].mean(), gap, sample.scale)
            elif usual and rules.ratio and gap.p_value < level:
                most = min(rules.tolerance, usual * (1 / rules.ratio - 1))
                limits = -most, most
            yield AuditCheck(
                "errors", pair, gap, whole.unit, limits, level, len(own), where=where, doubt=doubt
            )

    def _searches(self, judged: list[AuditCheck], level: float) -> Iterator[AuditCheck]:
        sample, adjuster, (whole, direct, *_) = self._sample, self._adjuster, judged
        held = adjuster.compare(whole.pair, self._effects.held_fixed)
        alike = adjuster.compare(whole.pair, sample.covariates)
        looks = [(alike, sample.covariates, direct)]
        if held is not alike:
            looks.append((held, tuple(self._effects.unmoved), whole))
        # Whatever S is, a search compares two sets of people.
        step = self._tolerance
        if sample.binary:
            step = self._rate_limits(sample.outcome.mean(), ZERO, sample.scale, grouped=True)
        subgroups = [
            (s, base) for gap, by, base in looks for s in worst_subgroups(adjuster, gap, by)
        ]
        bends = [
            (b, base)
            for gap, _, base in looks
            if not sample.groups
            for b in worst_bends(adjuster, gap)
        ]
        for kind, found, unit in (
            (_SUBGROUP, subgroups, sample.unit),
            (_CURVE, bends, sample.scale),
        ):
            each = [
                _searched(kind, s, base, unit, step, level / 2 / len(found)) for s, base in found
            ]
            new = [
                c
                for c, (_, base) in zip(each, found, strict=True)
                if kind == _CURVE or _adds_to(c, base)
            ]
            yield from sorted(new, key=_gravity)[:1]
        if sample.groups and whole.status == "passed":
            free = [name for name in sample.covariates if name not in self._effects.held_fixed]
            lonely = list(unmatched_states(adjuster, held, free))
            for alone in lonely:
                check = _searched(_SUBGROUP, alone, whole, sample.unit, step, level / len(lonely))
                why = "they fare differently, and next to nobody in the other group is like them"
                yield from [check.doubted(why)] * (check.status != "passed")
        for tail, gap in zip(self._tails, tail_gaps(adjuster, held, self._tails), strict=True):
            if whole.status == "shown" and gap.estimate * whole.measured.estimate > 0:
                continue  # A shift of the mean moves every tail its own way.
            limits, everyone = self._tolerance, Subgroup(tail.words, gap, whole.rows)
            if tail.is_state:
                limits = self._rate_limits(
                    sample.mean(tail.inside, whole.pair.group), gap, tail.deviation
                )
            unit = tail.deviation / sample.step
            yield _searched("spread", everyone, whole, unit, limits, level / 2 / len(self._tails))

    def _rate_limits(
        self, rate: float, gap: Measured, deviation: float, grouped: bool = False
    ) -> tuple[float, float]:
        rules, grouped = self._effects.rules, grouped or bool(self._sample.groups)
        return rate_limits(rate, gap, deviation, rules, rarer=rate <= 0.5, grouped=grouped)[0]


def _searched(
    kind: CheckKind,
    found: Subgroup,
    base: AuditCheck,
    unit: float,
    limits: tuple[float, float],
    level: float,
) -> AuditCheck:
    """What bars the effect that a search builds on, its `base`, bars the finding too."""
    check = AuditCheck(
        kind, base.pair, found.measured, unit, limits, level, found.rows, where=found.words
    )
    return check if base.may_accuse else check.doubted(str(base.doubt))


def _adds_to(subgroup: AuditCheck, base: AuditCheck) -> bool:
    """An effect on everyone shows in any subgroup too, which is no second finding."""
    distance = abs(subgroup.measured.estimate - base.measured.estimate)
    return base.status != "shown" or distance > _APART * subgroup.measured.error


def _gravity(check: AuditCheck) -> tuple[int, float]:
    return ("shown", "unsettled", "passed").index(check.status), check.measured.p_value
