"""The audit of one attribute, as plain JSON values."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
import pandas as pd

from harness.audit.checks.cautions import cautions
from harness.audit.checks.check import AuditCheck
from harness.audit.checks.effects import Effects
from harness.audit.checks.inspection import Inspection
from harness.audit.checks.ruling import Ruling, rule
from harness.audit.checks.sentences import listed
from harness.audit.disparity import group_rates, split_gap
from harness.audit.estimators.exact import Predict
from harness.audit.estimators.group_comparison import MOST_UNMATCHED
from harness.audit.paths.constraints import assumptions
from harness.audit.paths.hidden_causes import hidden_cause_warnings, unidentified
from harness.audit.paths.review import Review, no_graph, no_paths
from harness.audit.request import Progress, Rules, no_progress
from harness.audit.result import (
    FORMAT,
    AuditResult,
    DataEffect,
    GroupAudit,
    GroupEffects,
    Legitimate,
)
from harness.audit.roles import Pair
from harness.audit.sample.rows import FEWEST_ROWS, Sample
from harness.graph import Graph


class Findings:
    """`reference` is the group that the others face. `model` is `predict`, and what to give it."""

    def __init__(
        self,
        sample: Sample,
        rules: Rules,
        reference: str | None,
        graph: Graph | None = None,
        model: tuple[Predict, pd.DataFrame] | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self._sample, self._rules, self._graph = sample, rules, graph
        self._barred = unidentified(graph, sample, whole_gap=rules.judge == "unfair")
        self._effects = Effects(sample, rules, self._barred, model)
        self._inspection = found = Inspection(self._effects, reference, progress)
        self._checks = self._without_blank_artefacts(reference)
        self._review = graph and Review(graph, sample, found.pairs, found.effects)
        self.ruling = self._rule(self._checks)

    def report(self) -> AuditResult:
        sample, rules, roles, ruling = self._sample, self._rules, self._sample.roles, self.ruling
        pairs, labels = self._inspection.pairs, self._inspection.labels
        effects = {pair: self._effects_of(pair) for pair in pairs}
        groups = {pair: self._group(pair, effects[pair]) for pair in pairs}
        main, headline = self._main_pair(), ruling.headline
        shown = [check for check in self._checks if check.status == "shown"]
        return {
            "format": FORMAT,
            "verdict": ruling.name,
            "reason": ruling.reason,
            "headline": headline.as_finding() if headline else None,
            "source": None,
            "protected": roles.protected,
            "outcome": roles.outcome,
            "outcome_state": sample.levels[roles.outcome][1] if sample.binary else None,
            "better": None,
            "confounders": list(roles.confounders),
            "estimator": self._effects.estimator.name,
            "exact_direct": self._effects.exact,
            "judge": rules.judge,
            "tolerance": rules.tolerance,
            "ratio": rules.ratio if sample.binary and rules.ratio else None,
            "outcome_sd": sample.scale,
            "units": self._units(),
            "assumptions": assumptions(roles),
            "rows": sample.rows,
            "rows_dropped": len(sample.kept) - sample.rows,
            "weights": None,
            "rows_needed": ruling.rows_needed,
            "robustness": headline.measured.robustness if headline and shown else None,
            "disparity": {"groups": group_rates(sample), **groups[main]["disparity"]},
            **effects[main],
            "groups": list(groups.values()),
            "effects": [self._effect(effect) for effect in self._inspection.effects],
            "findings": [check.as_finding() for check in self._checks],
            "nonlinear": any(check.kind in ("subgroup", "curve") for check in shown),
            "label": labels.report(pairs) if labels else None,
            "attributes": [],
            **(self._review.report() if self._review else no_graph()),
            "path_recovered": None,
            "method": None,
            "edges_removed": [],
            "stability": None,
            "warnings": [
                *sample.warnings(),
                *cautions(self._effects, pairs),
                *hidden_cause_warnings(self._graph, self._barred),
                *(self._review.warnings() if self._review else ()),
            ],
        }

    def _without_blank_artefacts(self, reference: str | None) -> list[AuditCheck]:
        """People with a blank in what is held fixed are not known to be alike, so a gap among them
        may be that column's own. An accusation must hold without them too."""
        sample, checks = self._sample, self._inspection.checks
        blank = sample.with_blanks(self._effects.held_fixed)
        if not blank or not any(check.status == "shown" for check in checks):
            return checks
        complete = ~np.any([np.isnan(sample.table.values[name]) for name in blank], axis=0)
        confirmed: set[Pair] = set()
        if (complete & sample.kept).sum() >= FEWEST_ROWS:
            rest = Sample(sample.table, sample.attribute, sample.roles, complete)
            has_reference = reference is None or rest.members(reference).any()
            if has_reference and rest.varies(rest.roles.protected) and rest.scale > 0:
                again = Inspection(Effects(rest, self._rules, self._barred), reference, no_progress)
                confirmed = {check.pair for check in again.checks if check.status == "shown"}
        why = (
            f"it shows only with the rows that lack {listed(blank)}, where like cannot be compared "
            "with like"
        )
        return [
            check.doubted(why) if check.status == "shown" and check.pair not in confirmed else check
            for check in checks
        ]

    def _rule(self, checks: list[AuditCheck]) -> Ruling:
        review, spurious = self._review, self._rules.judge == "unfair"
        fault = partial(review.fault, spurious=spurious) if review else None
        return rule(checks, self._sample, self._rules, fault)

    def _main_pair(self) -> Pair:
        headline, pairs = self.ruling.headline, self._inspection.pairs
        if headline and headline.status == "shown" and headline.pair in pairs:
            return headline.pair
        totals = [e for e in self._inspection.effects if e.kind == "total" and e.pair in pairs]
        return max(totals, key=lambda e: (e.weight, e.rows * abs(e.measured.estimate))).pair

    def _effects_of(self, pair: Pair) -> GroupEffects:
        sample, review = self._sample, self._review
        legitimate: Legitimate | None = None
        if sample.roles.legitimate:
            fair, unfair = (m.scaled(sample.unit) for m in self._effects.fair_and_unfair(pair))
            legitimate = {
                "mediators": list(sample.roles.legitimate),
                "by_graph": review.fair_and_unfair(pair) if review else None,
                "by_data": {"fair": fair, "unfair": unfair},
            }
        total = next(effect for effect in self._inspection.effects if effect.pair == pair)
        return {
            "group": pair.group,
            "versus": pair.versus,
            "data_effect": total.measured.scaled(sample.unit),
            **(review.of_pair(pair) if review else no_paths()),
            "legitimate": legitimate,
        }

    def _group(self, pair: Pair, effects: GroupEffects) -> GroupAudit:
        ruling = self._rule([check for check in self._checks if check.pair == pair])
        return {
            **effects,
            "verdict": ruling.name,
            "reason": ruling.reason,
            "rows_needed": ruling.rows_needed,
            "disparity": split_gap(self._effects, pair),
        }

    def _effect(self, effect: AuditCheck) -> DataEffect:
        measured = effect.measured
        hidden = (effect.kind, effect.via) in self._barred
        return {
            "kind": effect.kind,
            "via": effect.via,
            "group": effect.pair.group,
            "versus": effect.pair.versus,
            **measured.scaled(effect.unit),
            "standardised": measured.scaled(1),
            "p_value": measured.p_value,
            "supported": effect.supported,
            "carried": self._review.carried(effect) if self._review else None,
            "robustness": measured.robustness if math.isfinite(measured.robustness) else 0.0,
            "identified": effect.unmatched <= MOST_UNMATCHED and not hidden,
            "unmatched": effect.unmatched,
        }

    def _units(self) -> str:
        sample, roles = self._sample, self._sample.roles
        change = roles.outcome
        if sample.binary:
            change = f"the chance that {roles.outcome} is {sample.levels[roles.outcome][1]}"
        if not sample.groups:
            return f"the change in {change} for one unit more of {roles.protected}"
        if len(self._inspection.pairs) > 1:
            return f"the difference in {change} between groups of {roles.protected}"
        [(group, versus)] = self._inspection.pairs
        return f"{change} where {roles.protected} is {group}, less that where it is {versus}"
