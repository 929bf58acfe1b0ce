"""The figures that the paper's text reports, each beside ours with the cause of a difference."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from harness.data.benchmarks.reported import ReportedFigure, reported_figures
from harness.records.paper_names import ONE_PROMPT
from harness.report.paper.audit_figures import NO_PATH, values_of
from harness.report.paper.audit_figures import figure as audit_figure
from harness.report.paper.causes import causes, data_cause, why_no_dag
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
_AUDITED = ("path_recovered", "path_count", *_EFFECTS)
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
        for method in (place[1], *[ONE_PROMPT] * _has_one_prompt(locked, figure)):
            found.append(_beside(samples, figure, method))
    return found


def _has_one_prompt(locked: PaperSample, figure: ReportedFigure) -> bool:
    return figure.method == "got-cd" and (figure.benchmark, ONE_PROMPT) in locked.runs


def _beside(samples: Sequence[PaperSample], reported: ReportedFigure, method: str) -> SideBySide:
    locked, figure = samples[0], replace(reported, method=method)
    try:
        ours = _shown(locked, figure)
    except Undecided as reason:
        ours, cause = shown(None), str(reason)
    else:
        agree = {shown(value) for value in _values(locked, figure)} == {shown(figure.value)}
        cause = "" if agree and ours != NO_PATH else _cause(samples, figure, ours != NO_PATH)
    words = locked.title(figure.benchmark), in_words(method), _QUANTITIES[figure.quantity]
    return SideBySide(figure, *words, shown(figure.value), ours, cause)


def _values(sample: PaperSample, figure: ReportedFigure) -> list[Any]:
    """A metric has one value, and an audit's figure one for each outcome of the graph's DAGs."""
    place = figure.benchmark, figure.method
    if figure.quantity in _AUDITED:
        return values_of(sample.audit(*place), figure.quantity)
    return [dict(sample.run(*place)["metrics"])[figure.quantity]]


def _shown(sample: PaperSample, figure: ReportedFigure) -> str:
    if figure.quantity in _AUDITED:
        return audit_figure(sample.audit(figure.benchmark, figure.method), figure.quantity)
    return shown(_values(sample, figure)[0])


def _cause(samples: Sequence[PaperSample], figure: ReportedFigure, has_value: bool) -> str:
    locked, place = samples[0], (figure.benchmark, figure.method)
    if figure.method == "reference":
        return _reference_cause(locked, figure)
    record = locked.runs[place]
    said = [
        why_no_dag(record) * (figure.quantity == "is_dag"),
        "Our graph has no path to carry an effect." * (not has_value),
        causes(locked, [place]),
    ]
    if record["model"] and has_value and figure.quantity in _EFFECTS:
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
    repeats = []
    for sample in samples:
        with suppress(Undecided):
            repeats.append([value or 0 for value in _values(sample, figure)])
    if len(repeats) < 3:
        return ""
    if isinstance(figure.value, bool):
        agreeing = sum(set(each) == {figure.value} for each in repeats)
        reached = agreeing > 0
        seen = f"{agreeing} of our {len(repeats)} repeats agree with the paper"
    else:
        values = [value for each in repeats for value in each]
        reached = min(values) <= figure.value <= max(values)
        low, high = (shown(type(figure.value)(each)) for each in (min(values), max(values)))
        span = f"all give {low}" if low == high else f"range from {low} to {high}"
        seen = f"Our {len(repeats)} repeats {span}"
    if reached:
        return f"{seen}, so chance alone could explain it."
    enough = len(repeats) >= _ENOUGH_TO_RULE_OUT_CHANCE
    return f"{seen}, so chance alone is an unlikely cause." if enough else f"{seen}."
