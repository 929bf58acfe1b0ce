"""The figures that the paper's text reports, each beside ours with the cause of a difference."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from harness.data.benchmarks.reported import ReportedFigure, reported_figures
from harness.report.paper.causes import causes, data_cause, why_no_dag
from harness.report.paper.our_tables import NO_PATH
from harness.report.paper.samples import PaperSample, Undecided, in_words
from harness.report.table import shown

_QUANTITIES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "predicted": "Edges found",
    "is_dag": "Is a DAG",
    "path_recovered": "Recovers the designated path",
    "path_count": "Paths to the outcome",
    "total_effect": "Total effect",
    "path_mass": "Path mass",
    "nde": "Natural direct effect",
    "nie": "Natural indirect effect",
}
_EFFECTS = ("total_effect", "path_mass", "nde", "nie")
_ENOUGH_TO_RULE_OUT_CHANCE = 10


@dataclass(frozen=True)
class SideBySide:
    figure: ReportedFigure
    benchmark: str
    method: str
    quantity: str
    theirs: str
    ours: str
    cause: str
    """Empty where the two agree."""


def side_by_side(samples: Sequence[PaperSample]) -> list[SideBySide]:
    """Each reported figure whose run we have. Zeros that restate "no path" are left out."""
    paper, locked, found = reported_figures(), samples[0], []
    for figure in paper.figures:
        place = figure.benchmark, figure.method
        ran = place in locked.runs or (
            figure.method == "reference" and place[0] in locked.results.cards
        )
        if not ran or (figure.quantity in _EFFECTS and paper.value(*place, "path_count") == 0):
            continue
        try:
            value = _value(locked, figure)
        except Undecided as reason:
            ours, cause = shown(None), str(reason)
        else:
            ours = NO_PATH if value is None else shown(value)
            cause = _cause(samples, figure, value) if ours != shown(figure.value) else ""
        words = locked.title(place[0]), in_words(place[1]), _QUANTITIES[figure.quantity]
        found.append(SideBySide(figure, *words, shown(figure.value), ours, cause))
    return found


def _value(sample: PaperSample, figure: ReportedFigure) -> float | None:
    """None for an effect in a graph with no path."""
    place = figure.benchmark, figure.method
    values: Mapping[str, Any] = (
        {} if figure.method == "reference" else sample.run(*place)["metrics"]
    )
    if figure.quantity not in values:
        audit = sample.audit(*place)
        if figure.quantity in _EFFECTS and not audit["path_count"]:
            return None
        values = {**audit, **audit["discrete"]}
    return values[figure.quantity]


def _cause(samples: Sequence[PaperSample], figure: ReportedFigure, value: float | None) -> str:
    locked, place = samples[0], (figure.benchmark, figure.method)
    if figure.method == "reference":
        return _reference_cause(locked, figure)
    record = locked.runs[place]
    said = [
        why_no_dag(record) * (figure.quantity == "is_dag"),
        "Our graph has no path to carry an effect." * (value is None),
        causes(locked, [place]),
    ]
    if record["model"] and value is not None and figure.quantity in _EFFECTS:
        said.append(data_cause(locked, figure.benchmark))  # Effects are fitted to the data.
    return " ".join(filter(None, [*said, _spread(samples, figure)]))


def _reference_cause(locked: PaperSample, figure: ReportedFigure) -> str:
    paths = locked.audit(figure.benchmark, "reference")["paths"]
    low, high = (paths[0]["low"], paths[0]["high"]) if len(paths) == 1 else (None, None)
    if figure.quantity not in _EFFECTS or low is None or high is None:
        return data_cause(locked, figure.benchmark)
    signs = (1,) if figure.quantity == "total_effect" else (1, -1)
    inside = any(low <= sign * figure.value <= high for sign in signs)
    return (
        f"Ours is estimated from another sample. The effect's 95% interval, {shown(low)} to "
        f"{shown(high)}, {'covers' if inside else 'does not cover'} the paper's."
    )


def _spread(samples: Sequence[PaperSample], figure: ReportedFigure) -> str:
    """What our repeats say of chance as the cause."""
    values = []
    for sample in samples:
        with suppress(Undecided):
            values.append(_value(sample, figure) or 0)
    if len(values) < 3:
        return ""
    if isinstance(figure.value, bool):
        agreeing = sum(value == figure.value for value in values)
        reached, seen = (
            agreeing > 0,
            f"{agreeing} of our {len(values)} repeats agree with the paper",
        )
    else:
        reached = min(values) <= figure.value <= max(values)
        low, high = (shown(type(figure.value)(each)) for each in (min(values), max(values)))
        span = f"all give {low}" if low == high else f"range from {low} to {high}"
        seen = f"Our {len(values)} repeats {span}"
    if reached:
        return f"{seen}, so chance alone could explain it."
    enough = len(values) >= _ENOUGH_TO_RULE_OUT_CHANCE
    return f"{seen}, so chance alone is an unlikely cause." if enough else f"{seen}."
