"""The estimator that assumes straight lines: least squares, with products for the parts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from harness.audit.estimators.evidence import Evidence
from harness.audit.estimators.measured import ZERO, Measured
from harness.audit.estimators.protocol import Parts
from harness.audit.result import EstimatorName
from harness.audit.roles import Contrast, Pair, contrast
from harness.audit.sample.rows import Sample


class Linear:
    name: EstimatorName = "linear"

    def __init__(self, sample: Sample) -> None:
        self._sample, design = sample, sample.design
        self._factor = float(design.scale[design.columns[sample.roles.outcome][0]]) / sample.scale

    def parts(self, pair: Pair, alike: Sequence[str]) -> Parts:
        evidence = self._evidence(pair, alike, self._sample.covariates)
        total, *rest = (effect.measured.times(self._factor) for effect in evidence.effects)
        if not evidence.separable:
            return Parts(total, Measured.unbounded(total.estimate), Measured.unbounded(), {})
        through = dict(zip(evidence.candidates, rest[1:], strict=True))
        for name, part in through.items():
            several = len(evidence.design.columns[name]) > 1
            if several and part.high - part.low > 10 * part.error:
                through[name] = part.symmetric()
        return Parts(total, rest[0], self._part(evidence, evidence.candidates), through)

    def explained(self, pair: Pair, alike: Sequence[str], more: Sequence[str]) -> Measured:
        evidence = self._evidence(pair, alike, more)
        return self._part(evidence, evidence.candidates)

    def by_last_step(self, pair: Pair) -> tuple[Measured, Measured]:
        """The effect that arrives through the legitimate columns, and the rest of it."""
        sample = self._sample
        evidence = self._evidence(pair, sample.confounders, sample.mediators)
        via = [name for name in evidence.candidates if name in sample.roles.legitimate]
        rest = [name for name in evidence.candidates if name not in via]
        return self._part(evidence, via), self._part(evidence, rest, direct=True)

    def _part(self, evidence: Evidence, via: Sequence[str], direct: bool = False) -> Measured:
        if not via and not direct:
            return ZERO
        found = evidence.part(evidence.contrasts[0], via, direct=direct).times(self._factor)
        return found if evidence.separable else Measured.unbounded(found.estimate)

    def _evidence(self, pair: Pair, alike: Sequence[str], more: Sequence[str]) -> Evidence:
        sample = self._sample
        unused = tuple(name for name in sample.values if name not in (*alike, *more))
        roles = replace(sample.roles, confounders=tuple(alike), after_outcome=unused)
        return Evidence(sample.design, roles, [contrast_of(sample, pair)])


def contrast_of(sample: Sample, pair: Pair) -> Contrast:
    codes = [sample.code(group) for group in pair] if sample.groups else []
    return contrast(sample.design, sample.roles, codes, pair)
