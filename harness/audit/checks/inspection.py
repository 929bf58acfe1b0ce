"""Every check on one attribute, for each group against the reference."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from harness.audit.checks.check import AuditCheck
from harness.audit.checks.effects import Effects
from harness.audit.checks.guards import Guards
from harness.audit.checks.subgroups import (
    FEWEST_ROWS,
)
from harness.audit.estimators.measured import Measured
from harness.audit.request import Progress
from harness.audit.roles import Pair
from harness.audit.sample.attributes import BLANK

MOST_GROUPS_ALL_PAIRED = 6


class Inspection:
    """`reference` is the group that the others face, or None where S is a quantity."""

    def __init__(self, effects: Effects, reference: str | None, progress: Progress) -> None:
        self._effects = effects
        self._sample = sample = effects.sample
        self._tolerance = -effects.rules.tolerance, effects.rules.tolerance
        guards = Guards(effects)
        self.labels = guards.labels
        others = [group for group in sample.groups if group != reference]
        present = [group for group in others if sample.sizes[sample.code(group)]]
        self.pairs = [Pair(group, reference) for group in present] or [Pair()]
        self.checks: list[AuditCheck] = []
        """What the verdict rests on."""
        self.effects: list[AuditCheck] = []
        """The total effect and its parts, whether or not the verdict covers them."""

        count, few = len(self.pairs), len(present) < MOST_GROUPS_ALL_PAIRED
        share = 1 / effects.rules.attributes / (count * (count + 1) // 2 if few else count + 1)
        for done, pair in enumerate(self.pairs):
            doing = f"Comparing {pair.group} with {pair.versus}" if pair.group else "Estimating"
            progress(doing, done / count)
            judged = effects.judged(pair, share)
            self.effects += effects.causal(pair, share)
            self.checks += [*judged, *guards.checks(judged, share)]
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

    def _absent(self, pair: Pair) -> AuditCheck:
        sample = self._sample
        rows = int(np.sum(sample.lost.protected == sample.code(pair.group)))
        check = AuditCheck(
            "lost-rows", pair, Measured.unbounded(), sample.unit, self._tolerance, 0, rows
        )
        return check.doubted(f"no row of {pair.group} has a value for {sample.roles.outcome}")
