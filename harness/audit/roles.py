"""What an audit is asked: the part that each column plays, and the changes in S to compare."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from harness.audit.estimators.design import Design, Floats

TOLERANCE = 0.1


@dataclass(frozen=True)
class Roles:
    protected: str
    outcome: str
    confounders: tuple[str, ...] = ()
    after_outcome: tuple[str, ...] = ()
    legitimate: tuple[str, ...] = ()

    def candidates(self, design: Design) -> list[str]:
        """The columns that may carry an effect from S to Y."""
        others = {self.protected, self.outcome, *self.confounders, *self.after_outcome}
        return [n for n in design.columns if n not in others and not design.is_constant(n)]


@dataclass(frozen=True, eq=False)
class Contrast:
    """A change in S: from the group `versus` to `group`, or by one standard deviation."""

    shift: Floats
    unit: float
    """Turns a standardised effect into Y's own units, per unit of S or between the groups."""
    group: str | None = None
    versus: str | None = None


def contrasts(
    design: Design, roles: Roles, labels: Sequence[str] | None = None, reference: int = 0
) -> list[Contrast]:
    """Every pair of groups, with those against the `reference` code first."""
    columns = design.columns[roles.protected]
    unit = float(design.scale[design.columns[roles.outcome][0]])
    if roles.protected not in design.codes:
        return [Contrast(design.vector(columns), unit / float(design.scale[columns[0]]))]
    codes = design.codes[roles.protected].tolist()
    names = [labels[int(code)] if labels else f"{code:g}" for code in codes]
    places = np.zeros((len(codes), design.width))
    places[1:, columns] = np.diag(1 / design.scale[columns])
    order = sorted(range(len(codes)), key=lambda i: codes[i] != reference)
    return [
        Contrast(places[group] - places[versus], unit, names[group], names[versus])
        for versus, group in combinations(order, 2)
    ]
