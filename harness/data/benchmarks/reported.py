"""The figures and claims in the paper's text. They are quoted, never recomputed."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass

from harness.storage.locations import shipped


@dataclass(frozen=True)
class ReportedFigure:
    table: int
    """The paper's table on this subject. Table 3 is the ablation, which was a run of its own."""
    benchmark: str
    method: str
    """A method's name here, or `reference` for the audit of the reference graph."""
    quantity: str
    """A key of a record's `metrics` or `audit`, or (`nde`, `nie`) of its audit's `discrete`."""
    value: float | int | bool
    note: str = ""


@dataclass(frozen=True)
class Reported:
    label: str
    """The word to show beside each of these figures."""
    source: str
    model: str
    settings: Mapping[str, float]
    sizes: Mapping[str, Mapping[str, int]]
    """The `nodes` and `edges` of each of the paper's graphs."""
    figures: tuple[ReportedFigure, ...]
    claims: Mapping[str, str]
    """Each claim as a sentence, by a lasting key."""

    def value(
        self, benchmark: str, method: str, quantity: str, *, ablation: bool = False
    ) -> float | int | bool | None:
        """One figure of the main run or of the ablation; None if the text does not give it."""
        wanted = benchmark, method, quantity, ablation
        for figure in self.figures:
            if (figure.benchmark, figure.method, figure.quantity, figure.table == 3) == wanted:
                return figure.value
        return None


def reported_figures() -> Reported:
    """Everything that the paper's text reports."""
    stored = tomllib.loads((shipped("references") / "reported.toml").read_text(encoding="utf-8"))
    del stored["format"]
    stored["figures"] = tuple(ReportedFigure(**figure) for figure in stored["figures"])
    return Reported(**stored)
