"""What an audit is asked: the part that each column plays, and the changes in S to compare."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from harness.audit.estimators.design import Design, Floats

TOLERANCE = 0.1


@dataclass(frozen=True)
class Roles:
    protected: str
    outcome: str
    confounders: tuple[str, ...] = ()
    after_outcome: tuple[str, ...] = ()
    legitimate: tuple[str, ...] = ()
    label: str | None = None

    def undeclared(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that may carry an effect from S to Y."""
        others = {self.protected, self.outcome, self.label, *self.confounders, *self.after_outcome}
        return [name for name in names if name not in others]

    def candidates(self, design: Design) -> list[str]:
        return [name for name in self.undeclared(design.columns) if not design.is_constant(name)]


class Pair(NamedTuple):
    """Two groups to compare. Both are None where S is a quantity."""

    group: str | None = None
    versus: str | None = None


@dataclass(frozen=True, eq=False)
class Contrast:
    """A change in S: from the group `versus` to `group`, or by one standard deviation."""

    shift: Floats
    unit: float
    """Turns a standardised effect into Y's own units, per unit of S or between the groups."""
    group: str | None = None
    versus: str | None = None


def contrasts(design: Design, roles: Roles) -> list[Contrast]:
    """Every pair of groups, named by their codes, with those against code 0 first."""
    if roles.protected not in design.codes:
        return [contrast(design, roles)]
    codes = sorted(design.codes[roles.protected].tolist(), key=lambda code: code != 0)
    return [
        contrast(design, roles, (group, versus), Pair(f"{group:g}", f"{versus:g}"))
        for versus, group in combinations(codes, 2)
    ]


def contrast(
    design: Design, roles: Roles, codes: Sequence[float] = (), pair: Pair | None = None
) -> Contrast:
    """From the second of two `codes` to the first or, with none, by one standard deviation."""
    columns = design.columns[roles.protected]
    unit = float(design.scale[design.columns[roles.outcome][0]])
    if not codes:
        return Contrast(design.vector(columns), unit / float(design.scale[columns[0]]))
    indicated = design.codes[roles.protected][1:]
    group, versus = ((indicated == code) / design.scale[columns] for code in codes)
    return Contrast(design.vector(columns, group - versus), unit, *(pair or ()))
