"""`AuditCheck`: one estimate, held to the tolerance."""

from __future__ import annotations

from dataclasses import dataclass, replace

from harness.audit.estimators.measured import Measured
from harness.audit.result import CheckKind, Finding, Status
from harness.audit.roles import Pair

SEARCHED = ("subgroup", "spread", "curve")
"""Kinds that are looked for. They must be shown beyond the tolerance, and pass if not found."""
WHOLE = ("total", "unfair")


@dataclass(frozen=True)
class AuditCheck:
    kind: CheckKind
    pair: Pair
    measured: Measured
    """In standard deviations."""
    unit: float
    """One of those in the user's units."""
    limits: tuple[float, float]
    level: float
    """What the p-value must be below, given the number of checks."""
    rows: int
    """The people on the smaller side of the comparison."""
    via: str | None = None
    where: str | None = None
    ratio: float | None = None
    """The rate of a yes-or-no outcome's rarer state, over what it would be without this effect."""
    unmatched: float = 0.0
    doubt: str | None = None
    """Why this check cannot pass, however small its estimate: a clause."""
    may_accuse: bool = True

    @property
    def supported(self) -> bool:
        return self.may_accuse and self.measured.p_value < self.level

    @property
    def status(self) -> Status:
        measured, (low, high) = self.measured, self.limits
        within = low <= measured.low and measured.high <= high
        if self.kind in SEARCHED:
            if measured.p_value >= self.level or within:
                return "passed"
            beyond = measured.low > high or measured.high < low
            return "shown" if beyond and self.may_accuse else "unsettled"
        if within:
            return "unsettled" if self.doubt else "passed"
        return "shown" if self.supported else "unsettled"

    @property
    def weight(self) -> float:
        """The least size that the data allow, in tolerances, times the people it concerns."""
        return self.rows * self.measured.least / max(-self.limits[0], self.limits[1])

    def doubted(self, why: str) -> AuditCheck:
        """The same, but able neither to clear nor to accuse."""
        return replace(self, doubt=why, may_accuse=False)

    def as_finding(self) -> Finding:
        return {
            "kind": self.kind,
            "via": self.via,
            "where": self.where,
            "group": self.pair.group,
            "versus": self.pair.versus,
            **self.measured.scaled(self.unit),
            "standardised": self.measured.scaled(1),
            "ratio": self.ratio,
            "limits": [limit * self.unit + 0.0 for limit in self.limits],
            "rows": self.rows,
            "status": self.status,
            "doubt": self.doubt,
        }
