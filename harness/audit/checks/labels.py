"""A model's outputs against the truth: who bears its errors, and whether it widens a gap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from harness.audit.estimators.design import Flags, Floats
from harness.audit.estimators.group_comparison import Adjuster, GroupComparison
from harness.audit.estimators.measured import Measured
from harness.audit.result import GroupErrors, LabelAudit, Widening
from harness.audit.roles import Pair
from harness.data.names import folded


class Labels:
    def __init__(self, adjuster: Adjuster, column: str) -> None:
        self._adjuster, self._column = adjuster, column
        self._sample = sample = adjuster.sample
        self._truth = truth = sample.table.values[column][sample.kept]
        self._known = known = ~np.isnan(truth)
        self._states = states = sample.table.levels.get(column, ())
        own = sample.levels.get(sample.roles.outcome, ())
        # With other words for its states, the label's "yes" is the one that goes with the model's.
        if len(states) == 2 and own:
            turned = (truth[known] - truth[known].mean()) @ sample.outcome[known] < 0
            if {*map(folded, own)} == {*map(folded, states)}:
                turned = folded(own[0]) != folded(states[0])
            if turned:
                self._truth, self._states = 1 - truth, states[::-1]
        is_chance = sample.outcome.min() >= 0 and sample.outcome.max() <= 1
        self._same_scale = is_chance if states else not sample.binary

    def gaps(self, whole: GroupComparison) -> Iterator[tuple[str, Measured, Flags, float]]:
        """The gap in what the model gives to people with the same truth, or in its errors.

        Each comes with its rows and, for the size of the errors, what that size is on average.
        """
        name, truth = self._column, self._truth[whole.rows]
        if self._states:
            for code, state in enumerate(self._states):
                yield f"{name} is {state}", whole.among(truth == code).measure(), truth == code, 0.0
        elif self._same_scale:
            known, outcome = self._known[whole.rows], self._sample.roles.outcome
            error = (self._sample.outcome[whole.rows] - truth)[known] / self._sample.scale
            yield f"{outcome} less {name}", whole.among(known).measure(error), known, 0.0
            size = f"the distance from {outcome} to {name}"
            yield (
                size,
                whole.among(known).measure(np.abs(error)),
                known,
                float(np.abs(error).mean()),
            )

    def unknown_share(self, pair: Pair) -> float:
        """Of the side that has more blanks for a label."""
        return max(self._sample.mean(~self._known, group) for group in pair)

    def report(self, pairs: Sequence[Pair]) -> LabelAudit:
        codes, labels = self._sample.bands
        return {
            "column": self._column,
            "state": self._states[-1] if self._states else None,
            "groups": [self._errors(name, codes == code) for code, name in enumerate(labels)],
            "gaps": [self._widening(pair) for pair in pairs if self._same_scale],
        }

    def _errors(self, group: str, members: Flags) -> GroupErrors:
        sample, truth, rows = self._sample, self._truth, members & self._known
        error, rates = sample.outcome - truth, sample.binary and bool(self._states)

        def mean(values: Floats, among: Flags, applies: bool = True) -> float | None:
            if not (applies and among.any()):
                return None
            return float(np.average(values[among], weights=sample.weights[among])) + 0.0

        return {
            "group": group,
            "rows": int(rows.sum()),
            "label_mean": mean(truth, rows),
            "false_positive_rate": mean(error, rows & (truth == 0), rates),
            "false_negative_rate": mean(-error, rows & (truth == 1), rates),
            "mean_error": mean(error, rows, self._same_scale),
            "mean_absolute_error": mean(np.abs(error), rows, self._same_scale),
        }

    def _widening(self, pair: Pair) -> Widening:
        sample, raw = self._sample, self._adjuster.compare(pair)
        known = raw.among(self._known[raw.rows])
        truth, outcome = (each[known.rows] / sample.scale for each in (self._truth, sample.outcome))
        before, after, added = map(known.measure, (truth, outcome, outcome - truth))
        return {
            "group": pair.group,
            "versus": pair.versus,
            "label_gap": before.scaled(sample.unit),
            "outcome_gap": after.scaled(sample.unit),
            "added": added.scaled(sample.unit),
            "widens": added.least > 0 and abs(after.estimate) > abs(before.estimate),
        }
