"""What a user asks of an audit, checked once before any work is done."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from harness.audit.result import Judge
from harness.audit.roles import TOLERANCE, Roles
from harness.data import match_name
from harness.data.inputs import as_names
from harness.errors import InputError, unknown_name

RATIO = 0.8

Progress = Callable[[str, float | None], None]
"""Hears what is being done, and the share that is done if that is known."""


def no_progress(doing: str, share: float | None = None) -> None:
    return None


@dataclass(frozen=True)
class Rules:
    judge: Judge = "effects"
    estimator: Literal["auto", "linear"] = "auto"
    tolerance: float = TOLERANCE
    ratio: float = RATIO
    seed: int = 0
    attributes: int = 1
    """How many ways of dividing people share the chance of a false alarm."""

    def __post_init__(self) -> None:
        if self.judge not in ("effects", "unfair"):
            raise unknown_name("`judge`", str(self.judge), ("effects", "unfair"))
        if self.estimator not in ("auto", "linear"):
            raise unknown_name("`estimator`", str(self.estimator), ("auto", "linear"))
        if not 0 < self.tolerance < math.inf:
            raise InputError(f"`tolerance` cannot be {self.tolerance:g}; give a number above 0.")
        if not 0 <= self.ratio < 1:
            raise InputError(
                f"`ratio` cannot be {self.ratio:g}; give a number below 1, such as 0.8, or 0 for "
                "no such rule."
            )
        if not 0 <= self.seed < 2**32:
            raise InputError(f"`seed` cannot be {self.seed}; give a whole number from 0.")


@dataclass(frozen=True)
class ColumnRoles:
    """The part that each column plays, spelt as in the table."""

    protected: tuple[str, ...]
    outcome: str
    confounders: tuple[str, ...]
    after_outcome: tuple[str, ...]
    legitimate: tuple[str, ...]
    label: str | None
    weights: str | None

    @classmethod
    def read(cls, names: Sequence[str], **given: str | Iterable[str] | None) -> ColumnRoles:
        """`given` has the names of the fields."""
        found = {
            role: tuple(dict.fromkeys(match_name(name, names) for name in as_names(each or ())))
            for role, each in given.items()
        }
        if not found["protected"] or not found["outcome"]:
            raise InputError("An audit needs a column for `protected`, and one for `outcome`.")
        if (outcome := found["outcome"][0]) in found["protected"]:
            raise InputError(
                f"{outcome} is both the protected attribute and the outcome; name two columns."
            )
        taken: dict[str, str] = {}
        for role, group in found.items():
            for name in group:
                first = taken.setdefault(name, role)
                if first != role and {first, role} != {"confounders", "legitimate"}:
                    raise InputError(f"{name} is in both `{first}` and `{role}`; give it one role.")
        label, weights = (next(iter(found[role]), None) for role in ("label", "weights"))
        before, after = found["confounders"], found["after_outcome"]
        return cls(found["protected"], outcome, before, after, found["legitimate"], label, weights)

    @property
    def needed(self) -> list[str]:
        """The columns that cleaning may not drop."""
        named = *self.protected, self.outcome, *self.confounders, *self.legitimate
        return [*named, *filter(None, (self.label, self.weights))]

    def for_attribute(self, name: str, columns: Sequence[str]) -> Roles:
        """For an attribute made of some protected `columns`. The others are held fixed."""
        others = tuple(each for each in self.protected if each not in columns)
        before = (*self.confounders, *others)
        return Roles(name, self.outcome, before, self.after_outcome, self.legitimate, self.label)
