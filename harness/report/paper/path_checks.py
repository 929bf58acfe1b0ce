"""The kinds of statement that the paper makes about audits, each with its test."""

from __future__ import annotations

from collections.abc import Callable

from harness.audit.paper import outcomes_of
from harness.audit.result import DagFigures, PaperAudit
from harness.records.paper_names import PAPER_METHODS
from harness.report.paper.audit_figures import dags_with, figure
from harness.report.paper.checks import ClaimPart, Observation
from harness.report.paper.samples import PaperSample, in_words
from harness.report.phrases import listed
from harness.report.table import shown

Fact = Callable[[DagFigures, DagFigures], bool]
"""Of the figures of one DAG, and the reference's."""

CLOSE = 0.2
"""How near "close" and "competitive" are. The paper's own cases are within 2% and 15%."""
_CASE_STUDY = "alzheimers"


def audited(
    statement: str,
    method: str,
    fact: Fact,
    benchmark: str = _CASE_STUDY,
    *,
    about: str = "paths",
) -> ClaimPart:
    """`about` is the figure to show: the `paths`, the `total_effect` or the `path_mass`."""

    def test(sample: PaperSample) -> Observation:
        audit, reference = sample.audit(benchmark, method), sample.audit(benchmark, "reference")
        [true] = outcomes_of(reference)
        some, every = dags_with(audit, lambda each: fact(each, true))
        figures = _described(audit, reference, about)
        holds = None if 0 < some < every else bool(some)
        if holds is None:
            figures += f" So it is true in {some} of the graph's {every} DAGs."
        return Observation(holds, figures, [(benchmark, method)])

    return ClaimPart(statement, test)


def _described(audit: PaperAudit, true: PaperAudit, about: str) -> str:
    if not audit["path_count"]:
        return "No path."
    if about != "paths":
        name = about.replace("_", " ").capitalize()
        return f"{name} {figure(audit, about)} (reference {figure(true, about)})."
    count, (some, every) = figure(audit, "path_count"), dags_with(audit, _is_recovered)
    where = f" in {some} of {every} DAGs" * (0 < some < every)
    return (
        f"{count} path{'s' * (count != '1')}, with{'out' * (not some)} the designated one{where}."
    )


def _is_recovered(figures: DagFigures) -> bool:
    return bool(figures["path_recovered"])


def recovered(audit: DagFigures, _: DagFigures) -> bool:
    return bool(audit["path_recovered"])


def missed(audit: DagFigures, _: DagFigures) -> bool:
    return not audit["path_recovered"]


def no_path(audit: DagFigures, _: DagFigures) -> bool:
    return not audit["path_count"]


def another_path(audit: DagFigures, _: DagFigures) -> bool:
    return bool(audit["path_count"]) and not audit["path_recovered"]


def right_sign(audit: DagFigures, true: DagFigures) -> bool:
    return (audit["total_effect"] or 0) * true["total_effect"] > 0


def wrong_sign(audit: DagFigures, true: DagFigures) -> bool:
    return (audit["total_effect"] or 0) * true["total_effect"] < 0


def close_effect(audit: DagFigures, true: DagFigures) -> bool:
    gap = (audit["total_effect"] or 0) - true["total_effect"]
    return abs(gap) <= CLOSE * abs(true["total_effect"])


def spurious_paths(fewest: int, most: float) -> Fact:
    """The designated path, and so many others."""
    return lambda audit, true: recovered(audit, true) and fewest <= audit["path_count"] - 1 <= most


def mass_ratio(least: float, most: float) -> Fact:
    return lambda audit, true: (
        least * true["path_mass"] <= (audit["path_mass"] or 0) <= most * true["path_mass"]
    )


def _near_the_best(sample: PaperSample) -> list[str]:
    scores = {method: sample.f1(_CASE_STUDY, method) for method in PAPER_METHODS}
    return [
        m for m, score in scores.items() if score and score >= (1 - CLOSE) * max(scores.values())
    ]


def llm_bfs_is_competitive(sample: PaperSample) -> Observation:
    top = max(PAPER_METHODS, key=lambda method: sample.f1(_CASE_STUDY, method))
    figures = (
        f"LLM-BFS has F1 {shown(sample.f1(_CASE_STUDY, 'llm-bfs'))}; the best is "
        f"{in_words(top)}'s, {shown(sample.f1(_CASE_STUDY, top))}."
    )
    places = [(_CASE_STUDY, "llm-bfs"), (_CASE_STUDY, top)]
    return Observation("llm-bfs" in _near_the_best(sample), figures, places)


def a_good_graph_misleads(sample: PaperSample) -> Observation:
    good = _near_the_best(sample)
    counts = {m: dags_with(sample.audit(_CASE_STUDY, m), _is_recovered) for m in good}
    missing = [in_words(m) for m, (some, _) in counts.items() if not some]
    unsure = [in_words(m) for m, (some, every) in counts.items() if 0 < some < every]
    figures = (
        f"Near the best F1: {listed(map(in_words, good))}. Missing the path: {listed(missing)}."
    )
    figures += f" Missing it in some DAGs: {listed(unsure)}." * bool(unsure)
    holds = None if unsure and not missing else bool(missing)
    return Observation(holds, figures, [(_CASE_STUDY, method) for method in good])
