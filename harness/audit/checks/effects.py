"""The total, direct and indirect effects as checks, each with any reason to distrust it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from harness.audit.checks.check import AuditCheck
from harness.audit.checks.tolerances import rate_limits
from harness.audit.estimators.debiased import Debiased
from harness.audit.estimators.evidence import PARTS_LEVEL, TOTAL_LEVEL
from harness.audit.estimators.exact import ExactDirect, Predict
from harness.audit.estimators.group_comparison import MOST_UNMATCHED, NONE_MATCHED, Adjuster
from harness.audit.estimators.linear import Linear
from harness.audit.estimators.measured import Measured
from harness.audit.estimators.protocol import Estimator, Parts
from harness.audit.request import Rules
from harness.audit.result import CheckKind
from harness.audit.roles import Pair
from harness.audit.sample.rows import Sample

FEWEST_ROWS_BOOSTED, _ROWS_A_COLUMN = 500, 10
MISFIT = "it comes from fitting straight lines to a curve, which --estimator auto does not do"
OVERCOUNTED = "the columns act together, and their separate parts add up to more than they carry"

Unidentified = Mapping[tuple[str, str | None], str]
"""For the kind and column of an effect, the hidden common cause that it cannot be told from."""


class Effects:
    def __init__(
        self,
        sample: Sample,
        rules: Rules,
        unidentified: Unidentified,
        model: tuple[Predict, pd.DataFrame] | None = None,
    ) -> None:
        self.sample, self.rules, self._unidentified = sample, rules, unidentified
        enough = max(FEWEST_ROWS_BOOSTED, _ROWS_A_COLUMN * len(sample.covariates))
        boosted = rules.estimator == "auto" and sample.rows >= enough
        # Too few rows for trees to estimate an effect can be enough for them to expose a misfit.
        with_trees = boosted or (rules.estimator == "auto" and 3 * sample.rows >= enough)
        self.adjuster = Adjuster(sample, boosted=with_trees, seed=rules.seed)
        self._flexible = Debiased(self.adjuster)
        self._linear = None if boosted else Linear(sample)
        self.estimator: Estimator = self._linear or self._flexible
        self.exact = model is not None
        self.model = ExactDirect(self.estimator, sample, *model) if model else None
        self.estimator = self.model or self.estimator
        self._parts: dict[tuple[Pair, frozenset[str]], Parts] = {}

    @cached_property
    def accepted(self) -> tuple[str, ...]:
        """The legitimate columns, and any that S does not move but that holding those ties to S.

        A score that S and skill both raise is such a tie: at equal scores the groups differ in
        skill, which is no effect of S.
        """
        sample = self.sample
        named = [name for name in sample.covariates if name in sample.roles.legitimate]
        if not named or len(named) == len(sample.covariates):
            return tuple(named)
        tied = self._flexible.mediators.is_tied
        return tuple(
            name
            for name in sample.covariates
            if name in named or (tied(name, named) and not tied(name, ()))
        )

    @property
    def held_fixed(self) -> tuple[str, ...]:
        """The columns whose part of the gap the verdict does not cover."""
        return self.accepted if self.rules.judge == "unfair" else self.sample.confounders

    @cached_property
    def unmoved(self) -> list[str]:
        """The columns that S does not move, by which people can be told apart with no bias."""
        tied, held = self._flexible.mediators.is_tied, self.held_fixed
        return [
            name for name in self.sample.covariates if name in held or not tied(name, held, 1e-4)
        ]

    def parts(self, pair: Pair, alike: Sequence[str]) -> Parts:
        key = pair, frozenset(alike)
        if key not in self._parts:
            self._parts[key] = self.estimator.parts(pair, alike)
        return self._parts[key]

    def causal(self, pair: Pair, share: float) -> list[AuditCheck]:
        """The total effect and its parts. `share` is this pair's share of the false alarms."""
        return self._checks("total", pair, self.sample.confounders, share)

    def judged(self, pair: Pair, share: float) -> list[AuditCheck]:
        """What the verdict covers, the whole first."""
        if self.rules.judge == "unfair":
            whole, *parts = self._checks("unfair", pair, self.accepted, share)
            return [self._unless_blanks_differ(whole), *parts]
        total, *parts = self.causal(pair, share)
        found = [self._unless_blanks_differ(total), *parts]
        if self.sample.roles.legitimate:
            alike, unfair = (
                (*self.sample.confounders, *self.accepted),
                self.fair_and_unfair(pair)[1],
            )
            level = share * PARTS_LEVEL / len(found)
            found.append(self._check("unfair", None, pair, unfair, alike, level))
        return found

    def fair_and_unfair(self, pair: Pair) -> tuple[Measured, Measured]:
        if self._linear and self.rules.judge == "effects":
            return self._linear.by_last_step(pair)
        before = self.sample.confounders if self.rules.judge == "effects" else ()
        more = [name for name in self.accepted if name not in before]
        return self.estimator.explained(pair, before, more), self.parts(
            pair, [*before, *more]
        ).total

    def _checks(
        self, kind: CheckKind, pair: Pair, alike: Sequence[str], share: float
    ) -> list[AuditCheck]:
        parts, everything = self.parts(pair, alike), self.sample.covariates
        level = share * PARTS_LEVEL / (1 + len(parts.through))
        found = [
            self._check(kind, None, pair, parts.total, alike, share * TOTAL_LEVEL),
            self._check("direct", None, pair, parts.direct, everything, level),
        ]
        found += [
            self._check("through", name, pair, part, alike, level)
            for name, part in parts.through.items()
        ]
        if self._linear and any(check.status == "shown" for check in found):
            return self._without_misfits(found, self._flexible.parts(pair, alike))
        return found if self._linear else [_unless_overcounted(check, parts) for check in found]

    def _without_misfits(self, checks: list[AuditCheck], flexible: Parts) -> list[AuditCheck]:
        """Least squares may accuse only if a fit with curves does not contradict it."""
        found = []
        for check in checks:
            whole = flexible.direct if check.kind == "direct" else flexible.total
            other = flexible.through[check.via] if check.via else whole
            gone = replace(check, measured=other).status != "shown"
            far = abs(other.estimate - check.measured.estimate) > max(
                1.5 * (other.high - other.estimate), abs(other.estimate)
            )
            exact = self.exact and check.kind == "direct"
            misfit = check.status == "shown" and gone and far and not exact
            found.append(check.doubted(MISFIT) if misfit else check)
        return found

    def _check(
        self,
        kind: CheckKind,
        via: str | None,
        pair: Pair,
        measured: Measured,
        alike: Sequence[str],
        level: float,
    ) -> AuditCheck:
        sample = self.sample
        is_exact = self.exact and set(alike) == set(sample.covariates)
        unmatched = 0.0 if is_exact else self.adjuster.compare(pair, alike).unmatched
        limits, ratio = self._limits(pair, measured)
        check = AuditCheck(
            *(kind, pair, measured, sample.unit, limits, level, sample.size(pair), via),
            ratio=ratio,
            unmatched=unmatched,
        )
        if cause := self._unidentified.get((kind, via)):
            return check.doubted(f"it is not identified, as it cannot be told from {cause}")
        if unmatched >= NONE_MATCHED:
            protected = sample.roles.protected
            check = replace(check, measured=Measured.unbounded(measured.estimate))
            return check.doubted(f"it is not identified, as other columns determine {protected}")
        if unmatched > MOST_UNMATCHED and kind in ("total", "unfair"):
            why = f"{unmatched:.0%} of {pair.group} have no like among {pair.versus}"
            return replace(check, doubt=f"it is not identified for everyone, as {why}")
        return check

    def _limits(self, pair: Pair, effect: Measured) -> tuple[tuple[float, float], float | None]:
        sample, rules = self.sample, self.rules
        if not sample.binary:
            return (-rules.tolerance, rules.tolerance), None
        rate, rarer = sample.mean(sample.outcome, pair.group), bool(sample.rarer_state)
        return rate_limits(
            rate, effect, sample.scale, rules, rarer=rarer, grouped=bool(sample.groups)
        )

    def _unless_blanks_differ(self, whole: AuditCheck) -> AuditCheck:
        """To excuse a column's part of the gap is not to excuse that of its absence."""
        sample, raw = self.sample, self.adjuster.compare(whole.pair)
        for name in sample.with_blanks(self.held_fixed):
            blank = np.isnan(sample.table.values[name][sample.kept][raw.rows]) * 1.0
            gap, cost = raw.measure(blank), replace(raw, lever=blank).measure()
            if gap.least * cost.least > self.rules.tolerance / 2:
                why = (
                    f"the share of blanks in {name} differs by {100 * abs(gap.estimate):.0f} points"
                )
                return replace(whole, doubt=f"{why}, and those with a blank fare differently")
        return whole


def _unless_overcounted(check: AuditCheck, parts: Parts) -> AuditCheck:
    """The indirect effect assumes no shape, so it shows how far off the separate parts are."""
    if check.kind != "through" or check.status != "shown":
        return check
    indirect, size = parts.indirect, check.measured.estimate
    excess = sum(part.estimate for part in parts.through.values()) - indirect.estimate
    explains_it = excess / size > 0.5 and abs(excess) > indirect.high - indirect.estimate
    return check.doubted(OVERCOUNTED) if explains_it else check
