"""What an estimator answers. Every figure is in standard deviations of the outcome."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from harness.audit.estimators.measured import Measured
from harness.audit.result import EstimatorName
from harness.audit.roles import Pair


@dataclass(frozen=True)
class Parts:
    """The gap that is left among people who are alike in some columns, and its parts."""

    total: Measured
    direct: Measured
    """What is left among people who are alike in every column."""
    indirect: Measured
    """The total less the direct part."""
    through: Mapping[str, Measured]
    """For each of the other columns, as the last step before the outcome."""


class Estimator(Protocol):
    @property
    def name(self) -> EstimatorName: ...

    def parts(self, pair: Pair, alike: Sequence[str]) -> Parts:
        """With the confounders as `alike`, these are the total, direct and indirect effects."""

    def explained(self, pair: Pair, alike: Sequence[str], more: Sequence[str]) -> Measured:
        """By how much the gap among people who are `alike` shrinks if they share `more` too."""
