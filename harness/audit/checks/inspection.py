"""Every check on one attribute, for each group against the reference."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from harness.audit.checks.check import Check
from harness.audit.checks.effects import Effects
from harness.audit.checks.labels import Labels
from harness.audit.checks.lost_rows import widened
from harness.audit.checks.spread import tail_gaps, tails
from harness.audit.checks.subgroups import FEWEST_ROWS, Subgroup, worst_bends, worst_subgroups
from harness.audit.estimators.evidence import NONLINEAR_LEVEL, PARTS_LEVEL
from harness.audit.estimators.measured import Measured
from harness.audit.request import Progress
from harness.audit.result import CheckKind
from harness.audit.roles import Pair
from harness.audit.sample.attributes import BLANK

MOST_GROUPS_ALL_PAIRED = 6


class Inspection:
    """`reference` is the group that the others face, or None where S is a quantity."""

    def __init__(self, effects: Effects, reference: str | None, progress: Progress) -> None:
        self._effects, self._adjuster = effects, effects.adjuster
        self._sample = sample = effects.sample
        self._tolerance = -effects.rules.tolerance, effects.rules.tolerance
        self._tails = tails(sample)
        self.labels = Labels(self._adjuster, sample.roles.label) if sample.roles.label else None
        others = [group for group in sample.groups if group != reference]
        present = [group for group in others if sample.sizes[sample.code(group)]]
        self.pairs = [Pair(group, reference) for group in present] or [Pair()]
        self.checks: list[Check] = []
        """What the verdict rests on."""
        self.effects: list[Check] = []
        """The total effect and its parts, whether or not the verdict covers them."""

        count, few = len(self.pairs), len(present) < MOST_GROUPS_ALL_PAIRED
        share = 1 / effects.rules.attributes / (count * (count + 1) // 2 if few else count + 1)
        for done, pair in enumerate(self.pairs):
            doing = f"Comparing {pair.group} with {pair.versus}" if pair.group else "Estimating"
            progress(doing, done / count)
            judged = effects.judged(pair, share)
            self.effects += effects.causal(pair, share)
            self.checks += [*judged, *self._guards(judged, share)]
        rivals = (
            [Pair(b, a) for a, b in combinations(present, 2)] if few else self._furthest_apart()
        )
        for pair in rivals:
            part = share if few else 2 * share / count / (count - 1)
            self.effects += effects.causal(pair, part)
            self.checks += [
                check for check in effects.judged(pair, part) if check.status == "shown"
            ]
        absent = [self._absent(Pair(group, reference)) for group in others if group not in present]
        # A few rows with neither a group nor an outcome are only empty rows.
        self.checks += [
            c for c in absent if c.rows >= (FEWEST_ROWS if c.pair.group == BLANK else 1)
        ]

    def _furthest_apart(self) -> list[Pair]:
        """With many groups, only these two are compared with each other too."""
        held = self._effects.held_fixed
        gaps = {pair.group: self._effects.parts(pair, held).total for pair in self.pairs}
        top, bottom = max(gaps, key=lambda g: gaps[g].low), min(gaps, key=lambda g: gaps[g].high)
        return [Pair(bottom, top)] if gaps[bottom].high < gaps[top].low else []

    def _guards(self, judged: list[Check], share: float) -> Iterator[Check]:
        whole = judged[0]
        if whole.rows >= 4 * FEWEST_ROWS:
            yield from self._searches(judged, share * NONLINEAR_LEVEL)
        if self.labels:
            comparison = self._adjuster.compare(whole.pair, self._effects.held_fixed)
            for where, gap, among in self.labels.gaps(comparison):
                rows = int(comparison.lever @ among if self._sample.groups else among.sum())
                level = share * PARTS_LEVEL / 2
                yield Check(
                    "errors", whole.pair, gap, whole.unit, self._tolerance, level, rows, where=where
                )
        if len(self._sample.lost.weights):
            bounds, rows = widened(self._sample, whole.pair, whole.measured)
            if rows:
                lost = replace(whole, kind="lost-rows", measured=bounds, rows=rows, ratio=None)
                yield replace(lost, may_accuse=False, doubt=None)

    def _searches(self, judged: list[Check], level: float) -> Iterator[Check]:
        sample, adjuster, (whole, direct, *_) = self._sample, self._adjuster, judged
        held = adjuster.compare(whole.pair, self._effects.held_fixed)
        alike = adjuster.compare(whole.pair, sample.covariates)

        def check(kind: CheckKind, found: Subgroup, unit: float, tests: int, base: Check) -> Check:
            measured, limits = found.measured, self._tolerance
            made = Check(kind, base.pair, measured, unit, limits, level / tests, found.rows)
            made = replace(made, where=found.words)
            # What bars the effect that a search builds on bars its findings too.
            return made if base.may_accuse else made.doubted(str(base.doubt))

        subgroups = [
            check("subgroup", s, sample.unit, 4, direct) for s in worst_subgroups(adjuster, alike)
        ]
        slopes = () if sample.groups else dict.fromkeys([held, alike])
        bends = [
            check("curve", bend, sample.scale, 8, whole if slope is held else direct)
            for slope in slopes
            for bend in worst_bends(adjuster, slope)
        ]
        yield from (min(each, key=_gravity) for each in (subgroups, bends) if each)
        for tail, gap in zip(self._tails, tail_gaps(adjuster, held, self._tails), strict=True):
            everyone = Subgroup(tail.words, gap, whole.rows)
            yield check("spread", everyone, tail.deviation / sample.step, 6, whole)

    def _absent(self, pair: Pair) -> Check:
        sample = self._sample
        rows = int(np.sum(sample.lost.protected == sample.code(pair.group)))
        check = Check(
            "lost-rows", pair, Measured.unbounded(), sample.unit, self._tolerance, 0, rows
        )
        return check.doubted(f"no row of {pair.group} has a value for {sample.roles.outcome}")


def _gravity(check: Check) -> tuple[int, float]:
    return ("shown", "unsettled", "passed").index(check.status), check.measured.p_value
