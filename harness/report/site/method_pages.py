"""A page for each method and model, which leads from a board's row to its runs."""

from __future__ import annotations

from collections.abc import Sequence

from harness.records import Cell
from harness.records.schema import Record
from harness.report.measures import F1
from harness.report.ranking.board_tables import PAIRED_HEADERS, paired_cells
from harness.report.ranking.entries import Entry, by_entry
from harness.report.ranking.standings import Standing, paired_tests, standings
from harness.report.site.addresses import method_page
from harness.report.site.board_pages import BoardPage
from harness.report.site.writer import Site
from harness.report.statistics import with_interval
from harness.report.table import TextTable, shown
from harness.report.views import benchmarks_in


def distinct_runs(records: Sequence[Record]) -> list[Record]:
    """Each cell once, though several suites hold it."""
    cells = {Cell.of(record).order: record for record in records}
    return [cells[order] for order in sorted(cells)]


def write_methods(site: Site, pages: Sequence[BoardPage]) -> None:
    ranked = [(page, standings(page.board)) for page in pages if page.board is page.whole]
    entries = by_entry(distinct_runs(site.results.records), site.results)
    for entry, records in entries.items():
        places = [
            (page, row, sum(other.rank is not None for other in rows))
            for page, rows in ranked
            for row in rows
            if row.entry == entry
        ]
        first = next(((page, rows) for page, rows in ranked if entry in page.board.whole), None)
        site.page(
            method_page(entry),
            "method.html",
            entry=entry,
            submission=site.results.submissions.get(entry.method) if entry.submitted else None,
            places=places,
            groups=_groups(records),
            against=first and _against_others(entry, *first),
        )
    site.page(
        "runs.html",
        "runs.html",
        entries=sorted(entries.items(), key=lambda each: (not each[0].competes, each[0].spec)),
        cards=[
            site.results.cards[name]
            for name in benchmarks_in(site.results.records)
            if name in site.results.cards
        ],
    )


def _groups(records: Sequence[Record]) -> list[tuple[str, list[tuple[str, list[Record]]]]]:
    """By variant and size, each benchmark's mean F1 and its runs."""
    groups: dict[tuple[str, int], list[Record]] = {}
    for record in records:
        groups.setdefault((record["variant"], record["n"]), []).append(record)
    found = []
    for variant, n in sorted(
        groups, key=lambda key: (key[1], key[0] != "standardised", key[0] != "raw")
    ):
        own = groups[variant, n]
        by_benchmark = [[r for r in own if r["benchmark"] == name] for name in benchmarks_in(own)]
        rows = [(with_interval(map(F1, runs)), runs) for runs in by_benchmark]
        found.append((f"{variant.capitalize()}, {n:,} rows" if n else "With no data", rows))
    return found


def _against_others(entry: Entry, page: BoardPage, rows: Sequence[Standing]) -> TextTable:
    tests = paired_tests(page.board, [(entry, row.entry) for row in rows if row.entry != entry])
    note = (
        f"On {page.board.title}. Each difference is this method minus the other, on the repeats "
        "that the two share, with Holm's correction for the rows of this table."
    )
    cells = [
        [other.label, shown(other.model), *paired_cells(test)] for (_, other), test in tests.items()
    ]
    return TextTable(
        "against", "Against each other method", ["Method", "Model", *PAIRED_HEADERS], cells, [note]
    )
