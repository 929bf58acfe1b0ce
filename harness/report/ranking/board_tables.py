"""A board's ranking, and the figures behind it, as tables."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean, median

from harness.records import Results
from harness.records.schema import Record
from harness.report import measures as m
from harness.report.ranking.boards import RANKED_SUITES, Board, boards
from harness.report.ranking.entries import KINDS, Entry
from harness.report.ranking.headline import headline
from harness.report.ranking.notes import GUIDE, cautions, coverage
from harness.report.ranking.standings import Standing, model_gains, outcome, standings
from harness.report.statistics import Paired, p_value, with_interval
from harness.report.table import TextTable, shown
from harness.report.views import title_of

PAIRED_HEADERS = ["Shared repeats", "Difference in F1", "Corrected p", "Outcome"]


def board_tables(board: Board) -> list[TextTable]:
    """The ranking, then the tables behind it."""
    rows = standings(board)
    details = [_structure(board, rows), _fidelity(board, rows), _by_benchmark(board, rows)]
    return [ranking_table(board), *(table for table in [*details, _gains(board)] if table.rows)]


def ranking_table(board: Board) -> TextTable:
    rows = [
        [
            shown(row.rank),
            *_named(row.entry),
            KINDS[row.entry.kind],
            *(with_interval(board.by_repeat(row.entry, each)) for each in (m.F1, m.FIDELITY)),
            shown(row.repeats),
            _against_leader(row, place),
        ]
        for place, row in enumerate(standings(board))
    ]
    headers = ["Rank", "Method", "Model", "Kind", "F1", "Fidelity", "Repeats", "Against the leader"]
    notes = [" ".join(headline(board)), *cautions(board)]
    notes += [
        f"Not ranked: {entry}, which {coverage(board, names)}."
        for entry, names in board.incomplete.items()
    ]
    return TextTable("rankings", board.title, headers, rows, notes)


def _named(entry: Entry) -> list[str]:
    return [entry.label, shown(entry.model)]


def _against_leader(row: Standing, place: int) -> str:
    if row.rank is None or place == 0:
        return "leader" if row.rank else shown(None)
    test = row.against_leader
    return f"{test.gap()}, {outcome(test)}" if test else outcome(None)


def paired_cells(test: Paired) -> list[str]:
    return [shown(test.repeats), test.gap(), p_value(test.p_corrected), outcome(test)]


def _means(board: Board, entry: Entry, measures: Sequence[m.Measure]) -> list[str]:
    return [with_interval(board.by_repeat(entry, each), each.decimals) for each in measures]


def _held(board: Board, measures: Sequence[m.Measure]) -> list[m.Measure]:
    return [each for each in measures if any(board.by_repeat(e, each) for e in board.whole)]


def _structure(board: Board, ranked: Sequence[Standing]) -> TextTable:
    measures, rows = _held(board, m.STRUCTURE_MEASURES), []
    for row in ranked:
        records = board.records(row.entry)
        usage = [record["usage"] for record in records]
        rows.append(
            [
                *_named(row.entry),
                *_means(board, row.entry, measures),
                shown(fmean(each["calls"] for each in usage), 1),
                shown(round(fmean(u["prompt_tokens"] + u["completion_tokens"] for u in usage))),
                shown(failures(records)),
            ]
        )
    headers = [
        "Method",
        "Model",
        *(each.title for each in measures),
        "Calls",
        "Tokens",
        "Failed runs",
    ]
    note = f"{m.explained(measures)} Calls and tokens are for one run."
    return TextTable("structure", "Structure", headers, rows, [note])


def failures(records: Sequence[Record]) -> int:
    return sum(record["status"] == "failed" for record in records)


def _fidelity(board: Board, ranked: Sequence[Standing]) -> TextTable:
    measures, rows, mass = _held(board, m.FIDELITY_MEASURES), [], m.measure_called("mass_ratio")
    for row in ranked if measures else ():
        ratios = [each for each in map(mass, board.records(row.entry)) if each is not None]
        middle = shown(median(ratios) if ratios else None, 2)
        rows.append([*_named(row.entry), *_means(board, row.entry, measures), middle])
    headers = ["Method", "Model", *(each.title for each in measures), "Median mass ratio"]
    note = f"{m.explained(measures)} Mass ratio: the paths' summed effects over the reference's."
    return TextTable("fidelity", "Fairness fidelity", headers, rows, [note])


def _by_benchmark(board: Board, ranked: Sequence[Standing]) -> TextTable:
    parts = [board.on(name) for name in board.benchmarks]
    entries = [*(row.entry for row in ranked), *board.incomplete] if parts[1:] else []
    rows = [
        [*_named(entry), *(with_interval(part.by_repeat(entry, m.F1)) for part in parts)]
        for entry in entries
    ]
    headers = ["Method", "Model", *(title_of(board.results, name) for name in board.benchmarks)]
    note = "Each figure takes all of the row's repeats on that benchmark."
    return TextTable("benchmarks", "F1 on each benchmark", headers, rows, [note])


def _gains(board: Board) -> TextTable:
    rows = [
        [
            *_named(guided),
            plain.method,
            shown(test.first, 2),
            shown(test.second, 2),
            *paired_cells(test),
        ]
        for (guided, plain), test in model_gains(board).items()
    ]
    headers = ["Method", "Model", "Without a model", "F1 with", "F1 without", *PAIRED_HEADERS]
    note = (
        "Both sides ran on the same samples. The correction is Holm's, for the rows of this table."
    )
    return TextTable("gains", "What the model adds", headers, rows, [note])


def leaderboard_markdown(results: Results) -> str:
    """Every board, as the text of `leaderboard.md`. Empty if the records hold no ranked suite."""
    parts = [
        table.markdown(3 if index else 2)
        for board in boards(results)
        for index, table in enumerate(board_tables(board))
    ]
    opening = ["<!-- Generated by causal-harness -->", f"# {RANKED_SUITES['leaderboard']}\n"]
    return "\n".join([*opening, *(f"{line}\n" for line in GUIDE), *parts]) if parts else ""
