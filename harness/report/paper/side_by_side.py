"""The paper beside one model's results: a summary, the claims and the figures."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from harness.data.benchmarks.reported import reported_figures
from harness.records import is_simulated
from harness.records.paper_names import PAPER_BENCHMARKS, PAPER_METHODS
from harness.report.paper.figures import SideBySide, side_by_side
from harness.report.paper.samples import in_words, samples_of
from harness.report.paper.verdicts import OUTCOMES, ClaimVerdict, claim_verdicts
from harness.report.phrases import listed
from harness.report.table import TextTable, shown
from harness.report.views import Locked, is_papers_model

REPORTED = "Reported (not recomputed)"
_TALLIED = ("hold", "partly hold", "do not hold", "are not settled")
_TALLIED_ONCE = ("holds", "partly holds", "does not hold", "is not settled")


class PaperComparison:
    def __init__(self, locked: Locked) -> None:
        self.locked, self.paper = locked, reported_figures()
        self._samples = samples_of(locked.results, locked.model)

    @property
    def applies(self) -> bool:
        return not set(self.locked.benchmarks).isdisjoint(PAPER_BENCHMARKS)

    @cached_property
    def verdicts(self) -> list[ClaimVerdict]:
        return claim_verdicts(self._samples)

    @cached_property
    def figures(self) -> list[SideBySide]:
        return side_by_side(self._samples)

    @property
    def source(self) -> str:
        return f"Reported: quoted from the text of {self.paper.source}, and not recomputed."

    def summary(self) -> list[str]:
        return list(filter(None, [self._tally(), self._case_study(), self._differences()]))

    def _tally(self) -> str:
        counts = Counter(verdict.outcome for verdict in self.verdicts)
        said = [
            f"{counts[outcome]} {once if counts[outcome] == 1 else several}"
            for outcome, once, several in zip(OUTCOMES, _TALLIED_ONCE, _TALLIED, strict=True)
            if counts[outcome]
        ]
        asking = f"With {self.locked.model}" if self.locked.model else "With no model"
        return f"{asking}, of the paper's {len(self.verdicts)} claims, {listed(said)}."

    def _case_study(self) -> str:
        runs = [r for r in self.locked.on("alzheimers", PAPER_METHODS) if r["status"] != "failed"]
        audits = {r["method"]: audit for r in runs if (audit := r["audit"])}
        if not audits:
            return ""
        zeros = [in_words(method) for method, audit in audits.items() if not audit["path_count"]]
        theirs = sum(self.paper.value("alzheimers", m, "path_count") == 0 for m in PAPER_METHODS)
        said = (
            "The paper's central warning is that a graph can miss the unfair path, so that an "
            f"audit reports zero. On Alzheimer's it finds no path in {theirs} of its "
            f"{len(PAPER_METHODS)} graphs; we find none in {len(zeros)} of {len(audits)}"
            + (f" ({listed(zeros)})." if zeros else ".")
        )
        for record in (record for record in runs if record["method"] == "got-cd"):
            reported = shown(self.paper.value("alzheimers", "got-cd", "f1"))
            ours = shown(record["metrics"]["f1"])
            said += f" GoT-CD's F1 there is {ours}, against {reported} reported."
        return said

    def _differences(self) -> str:
        model = self.locked.model
        if model is None:
            asked = "No method here asked a model."
        elif is_simulated(model):
            asked = (
                "The simulated expert is no language model, so its results test no claim about one."
            )
        elif is_papers_model(model):
            asked = "This is the paper's model, but the prompts are ours."
        else:
            asked = (
                f"The paper asked {self.paper.model}, and a claim may fail here yet be true of it."
            )
        return (
            f"{asked} The paper's samples and edge weights are not available, so the data are "
            "ours too, and Sweden-Traffic is a stand-in graph."
        )


def reported_table(locked: Locked) -> TextTable:
    """Every claim and figure in one table, as a results folder stores it."""
    comparison, rows = PaperComparison(locked), []
    for verdict in comparison.verdicts if comparison.applies else ():
        parts = (
            f"{p.statement} {p.answer}. {p.figures} {p.elsewhere}".strip() for p in verdict.parts
        )
        rows.append(
            ["Claim", verdict.claim, " ".join([f"{verdict.outcome}.", *parts]), verdict.cause]
        )
    for each in comparison.figures if rows else ():
        subject = f"Table {each.figure.table}, {each.method} on {each.benchmark}: {each.quantity}"
        rows.append([subject, each.theirs, each.ours, each.cause])
    headers = ["Subject", REPORTED, "Ours", "Why they differ"]
    notes = [*comparison.summary(), comparison.source] if rows else []
    return TextTable("reported", "The paper's claims and figures, and ours", headers, rows, notes)
