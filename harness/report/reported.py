"""The paper's reported figures and claims, beside ours."""

from __future__ import annotations

from harness.data.benchmarks.reported import Reported, ReportedFigure, reported_figures
from harness.records.paper_names import CLASSICAL_METHODS, PAPER_BENCHMARKS
from harness.report.claims import Claims
from harness.report.paper import NO_PATH
from harness.report.table import Table, shown
from harness.report.views import Locked

_EFFECTS = ("total_effect", "path_mass", "nde", "nie")


def reported_table(locked: Locked) -> Table:
    paper, claims, rows = reported_figures(), Claims(locked), []
    if set(locked.benchmarks).isdisjoint(PAPER_BENCHMARKS):
        return Table("reported", "", [], [])
    for key, claim in paper.claims.items():
        holds, ours = claims.test(key)
        verdict = {True: "Holds. ", False: "Does not hold. ", None: ""}[holds]
        why = "model, coefficients, sample, stand-in" if holds is False else ""
        rows.append(["Claim", claim, verdict + ours, why])
    for figure in paper.figures:
        if (ours_too := _ours(locked, figure)) is not None:
            empty = paper.value(figure.benchmark, figure.method, "path_count") == 0
            theirs = NO_PATH if empty and figure.quantity in _EFFECTS else shown(figure.value)
            subject = (
                f"Table {figure.table}: {figure.benchmark}, {figure.method}, {figure.quantity}"
            )
            rows.append(
                [subject, theirs, ours_too, _why(locked, paper, figure) * (theirs != ours_too)]
            )
    notes = [
        f"Reported: quoted from the text of {paper.source}, and not recomputed.",
        f"Model: the paper asked {paper.model}, and these results ask {locked.model or 'none'}. "
        "Coefficients: the paper's could not be obtained, so the linear benchmarks use this "
        "project's. Sample: the same tables, but another draw of 100 rows. Stand-in: the "
        "Sweden-Traffic graph is not the paper's.",
    ]
    headers = ["Subject", "Reported (not recomputed)", "Ours", "Why they can differ"]
    return Table(
        "reported", "The paper's reported figures and claims, and ours", headers, rows, notes
    )


def _ours(locked: Locked, figure: ReportedFigure) -> str | None:
    entry = locked.cells.get((figure.benchmark, figure.method))
    if figure.method == "reference":
        entry = locked.results.cards.get(figure.benchmark)
    if entry is None or not entry["audit"]:
        return None
    if figure.quantity in _EFFECTS and not entry["audit"]["path_count"]:
        return NO_PATH
    values = entry.get("metrics", {}) | entry["audit"] | entry["audit"]["discrete"]
    return shown(values[figure.quantity])


def _why(locked: Locked, paper: Reported, figure: ReportedFigure) -> str:
    card = locked.results.cards[figure.benchmark]
    asks = figure.method not in (*CLASSICAL_METHODS, "reference")
    reasons = ["stand-in"] * card["stand_in"]
    if asks:
        reasons.append("model" if locked.model != paper.model else "prompts and sampling")
    if not asks or figure.quantity in _EFFECTS:
        reasons.append("sample" if card["discrete"] else "coefficients, sample")
    return ", ".join(reasons)
