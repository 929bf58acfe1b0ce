"""The kinds of statement that the paper makes about audits, each with its test."""

from __future__ import annotations

from collections.abc import Callable

from harness.audit.result import PaperAudit
from harness.records.paper_names import PAPER_METHODS
from harness.report.paper.checks import ClaimPart, Observation
from harness.report.paper.samples import PaperSample, in_words
from harness.report.phrases import counted, listed
from harness.report.table import shown

Fact = Callable[[PaperAudit, PaperAudit], bool]
"""Of a graph's audit and the reference's."""

CLOSE = 0.2
"""How near "close" and "competitive" are. The paper's own cases are within 2% and 15%."""
_CASE_STUDY = "alzheimers"


def audited(statement: str, method: str, fact: Fact, benchmark: str = _CASE_STUDY) -> ClaimPart:
    def test(sample: PaperSample) -> Observation:
        audit, true = sample.audit(benchmark, method), sample.audit(benchmark, "reference")
        return Observation(fact(audit, true), _described(audit, true), [(benchmark, method)])

    return ClaimPart(statement, test)


def _described(audit: PaperAudit, true: PaperAudit) -> str:
    if not audit["path_count"]:
        return "It has no path."
    return (
        f"{counted(audit['path_count'], 'path')}, "
        f"{'with' if audit['path_recovered'] else 'without'} the designated one; "
        f"total effect {shown(audit['total_effect'])} (reference {shown(true['total_effect'])}), "
        f"path mass {shown(audit['path_mass'])} (reference {shown(true['path_mass'])})."
    )


def recovered(audit: PaperAudit, _: PaperAudit) -> bool:
    return bool(audit["path_recovered"])


def missed(audit: PaperAudit, _: PaperAudit) -> bool:
    return not audit["path_recovered"]


def no_path(audit: PaperAudit, _: PaperAudit) -> bool:
    return not audit["path_count"]


def another_path(audit: PaperAudit, _: PaperAudit) -> bool:
    return bool(audit["path_count"]) and not audit["path_recovered"]


def right_sign(audit: PaperAudit, true: PaperAudit) -> bool:
    return (audit["total_effect"] or 0) * true["total_effect"] > 0


def wrong_sign(audit: PaperAudit, true: PaperAudit) -> bool:
    return (audit["total_effect"] or 0) * true["total_effect"] < 0


def close_effect(audit: PaperAudit, true: PaperAudit) -> bool:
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
        f"F1 {shown(sample.f1(_CASE_STUDY, 'llm-bfs'))}; the best is "
        f"{in_words(top)}'s, {shown(sample.f1(_CASE_STUDY, top))}."
    )
    places = [(_CASE_STUDY, "llm-bfs"), (_CASE_STUDY, top)]
    return Observation("llm-bfs" in _near_the_best(sample), figures, places)


def a_good_graph_misleads(sample: PaperSample) -> Observation:
    good = _near_the_best(sample)
    missing = [m for m in good if not sample.audit(_CASE_STUDY, m)["path_recovered"]]
    figures = (
        f"So near: {listed(map(in_words, good))}. Missing it: {listed(map(in_words, missing))}."
    )
    return Observation(bool(missing), figures, [(_CASE_STUDY, method) for method in good])
