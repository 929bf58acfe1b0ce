"""The figures of a record that tables show, each with its name in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.records.migrate import awaits_rescoring
from harness.records.schema import Record
from harness.report.statistics import mean
from harness.report.views import is_valid_dag


@dataclass(frozen=True)
class Measure:
    key: str
    """In a record's `metrics` or `fidelity`."""
    title: str
    meaning: str = ""
    decimals: int = 2
    lower_is_better: bool = False
    needs_every_cell: bool = False
    """Some methods lack it, so a mean over the cells that have it would not be comparable."""

    def __call__(self, record: Record) -> float | None:
        if self.key == "is_dag":
            return float(is_valid_dag(record))
        section = record["metrics"] if self.key in record["metrics"] else record["fidelity"]
        value = section.get(self.key) if section else None
        return float(value) if isinstance(value, int | float) else None

    def over(self, records: Sequence[Record]) -> float | None:
        values = [self(record) for record in records]
        # A mean without the graphs that await rescoring would be of the DAGs alone.
        whole = self.needs_every_cell or any(map(awaits_rescoring, records))
        return None if whole and None in values else mean(values)


def scores_of(record: Record) -> Mapping[str, Any]:
    return {**record["metrics"], **(record["fidelity"] or {})}


F1 = Measure("f1", "F1", "how well the directed edges match the reference's, from 0 to 1")
FIDELITY = Measure(
    "pair_f1",
    "Fidelity",
    "F1 on just the edges that a fairness audit would follow, taking in turn each variable with "
    "no cause as the protected attribute and each of the others as the outcome",
)
SHD = Measure("shd", "SHD", "the pairs of variables that are joined differently", 1, True)
PATH_F1 = Measure(
    "path_f1", "Path F1", "F1 on the paths from the protected attribute to the outcome"
)
PATH_RECOVERED = Measure(
    "path_recovered",
    "Path recovered",
    "the share of graphs with every edge of the path that the benchmark designates as unfair",
)
FALSE_ZEROS = Measure(
    "false_zero",
    "False zeros",
    "the share with no path from the protected attribute to the outcome, where there is one",
    lower_is_better=True,
)
PAIR_FALSE_ZEROS = Measure(
    "pair_false_zeros", "False zeros, all pairs", "the same, for every root", lower_is_better=True
)

STRUCTURE_MEASURES = (
    F1,
    SHD,
    Measure(
        "cpdag_shd", "CPDAG SHD", "SHD, leaving out directions that data cannot tell", 1, True, True
    ),
    Measure("sid_repaired", "SID", "the effects that adjusting for parents gets wrong", 1, True),
    Measure("aid_repaired", "AID", "the effects that adjusting for ancestors gets wrong", 1, True),
    Measure(
        "auprc",
        "AUPRC",
        "the area under the precision-recall curve, where a method gives confidences",
        needs_every_cell=True,
    ),
    Measure("is_dag", "DAGs", "the share of graphs with no cycle and no undirected edge"),
)
FIDELITY_MEASURES = (
    FIDELITY,
    PATH_RECOVERED,
    PATH_F1,
    Measure("sign_right", "Right sign", "the share whose total effect has the reference's sign"),
    FALSE_ZEROS,
    PAIR_FALSE_ZEROS,
    Measure(
        "pair_false_paths",
        "False paths, all pairs",
        "the share of pairs with a path where the reference has none",
        lower_is_better=True,
    ),
    Measure(
        "pair_effect_error",
        "Effect error, all pairs",
        "the error of the total effects, in standard deviations",
        lower_is_better=True,
    ),
)
_OTHERS = (
    Measure("sid", "SID, unrepaired", decimals=1, lower_is_better=True),
    Measure("aid", "AID, unrepaired", decimals=1, lower_is_better=True),
    Measure("effect_error", "Effect error", lower_is_better=True),
)
_BY_KEY = {each.key: each for each in (*STRUCTURE_MEASURES, *FIDELITY_MEASURES, *_OTHERS)}


def measure_called(key: str) -> Measure:
    return _BY_KEY.get(key) or Measure(key, key)


def explained(measures: Sequence[Measure]) -> str:
    return " ".join(
        f"{each.title}: {each.meaning}{' (lower is better)' * each.lower_is_better}."
        for each in measures
    )
