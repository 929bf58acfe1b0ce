"""The paper beside each model's results, and the tables of the other suites."""

from __future__ import annotations

from collections import Counter

from harness.report.paper.side_by_side import REPORTED, PaperComparison
from harness.report.paper.verdicts import OUTCOMES
from harness.report.site.addresses import slug
from harness.report.site.writer import DownloadableTable, Link, Site
from harness.report.stored_tables import tables_by_model
from harness.report.views import Locked, is_papers_model

PAPER_PAGE = "reported.html"
_PAPER_TABLES = {
    1: "Structure on Alzheimer's",
    2: "F1 and DAG validity on five benchmarks",
    3: "GoT-CD's branch factor",
    4: "The roles in each audit",
    5: "The path-specific audit",
}
_BEYOND = ("chain", "verdicts")
_OURS = {*(f"table-{number}" for number in _PAPER_TABLES), *_BEYOND}


def write_paper_and_tables(site: Site) -> None:
    offered = {
        model: {
            t.name: site.offer_table(f"Tables, with {model or 'no model'}", t, model)
            for t in tables
        }
        for model, tables in tables_by_model(site.results).items()
    }
    comparisons = [
        PaperComparison(Locked(site.results, model))
        for model, tables in offered.items()
        if "reported" in tables
    ]
    comparisons.sort(key=lambda c: (not is_papers_model(c.locked.model), -len(c.locked.records)))
    addresses = [PAPER_PAGE, *(f"reported-{slug(c.locked.model)}.html" for c in comparisons[1:])]
    for address, comparison in zip(addresses, comparisons, strict=False):
        models = [
            Link(other.locked.model or "No model", each, each == address)
            for each, other in zip(addresses, comparisons, strict=True)
        ]
        _write_paper(site, address, comparison, offered[comparison.locked.model], models)
    if not comparisons:
        site.page(PAPER_PAGE, "no_paper.html")
    shown_there = {comparison.locked.model for comparison in comparisons}
    others = {
        model: [
            t
            for name, t in tables.items()
            if model not in shown_there or name not in {*_OURS, "reported"}
        ]
        for model, tables in offered.items()
    }
    site.page(
        "tables.html", "tables.html", groups={model: each for model, each in others.items() if each}
    )


def _write_paper(
    site: Site,
    address: str,
    comparison: PaperComparison,
    tables: dict[str, DownloadableTable],
    models: list[Link],
) -> None:
    counts = Counter(verdict.outcome for verdict in comparison.verdicts)
    site.page(
        address,
        "paper.html",
        comparison=comparison,
        models=models,
        counts={outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]},
        sections=[
            (
                number,
                title,
                [each for each in comparison.figures if each.figure.table == number],
                tables.get(f"table-{number}"),
            )
            for number, title in _PAPER_TABLES.items()
        ],
        beyond=[tables[name] for name in _BEYOND if name in tables],
        cells=comparison.locked.cells,
        reported=REPORTED,
        downloads=tables["reported"].downloads,
    )
