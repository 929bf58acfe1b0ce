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
from harness.report.ranking.standings import Standing, model_gains, outcome, standings
from harness.report.statistics import Paired, mean, p_value, rank_agreement, with_interval
from harness.report.table import TextTable, shown
from harness.report.views import benchmarks_in, is_current, title_of
from harness.report.wording import counted, listed

GUIDE = [
    "A repeat is one fresh sample from every benchmark, with fresh replies from the model. Each "
    "figure is a mean over the benchmarks, then over the row's own repeats, ± its 95% interval. A "
    "run that failed counts as the empty graph.",
    m.explained([m.F1, m.FIDELITY]),
    "Rows differ in their repeats, so each is set against the leader on the repeats that the two "
    "share, by a paired t-test at 5% with Holm's correction for the number of rows. "
    "“Behind” passes that test; “likely behind” passes it only before the correction. With few "
    "repeats, little can be told apart.",
    "A floor is a trivial rule that a method should beat. The ceiling is the true graph with only "
    "the directions that independences in data can reveal (its CPDAG); a method that knows more "
    "can pass it. It is no ceiling on fidelity, since an audit must guess the other directions. "
    "Neither is ranked.",
]
RAW_WARNING = (
    "In raw simulated data a variable's variance grows along the causal order, so sorting by "
    "variance finds much of the graph, and methods that depend on the columns' units look better "
    "than they would on real measurements. Standardising takes that clue away."
)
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


def coverage(board: Board, benchmarks: Sequence[str]) -> str:
    if len(benchmarks) == len(board.benchmarks):
        return "has no one repeat on every benchmark"
    titles = listed(title_of(board.results, name) for name in benchmarks)
    return f"has {board.variant} runs only on {titles}"


def cautions(board: Board) -> list[str]:
    """What a reader must know before trusting this board."""
    found = [RAW_WARNING] if board.variant == "raw" and board.suite != "real" else []
    if board.suite == "real":
        found.append(
            "Each repeat draws rows from one fixed table, so intervals cover the draw of rows and "
            "not another experiment."
        )
    audited = benchmarks_in(
        record for runs in board.runs.values() for record in runs.values() if record["fidelity"]
    )
    if 0 < len(audited) < len(board.benchmarks):
        titles = listed(title_of(board.results, name) for name in audited)
        found.append(f"Fidelity is on {titles} alone, as the rest name no protected attribute.")
    outdated = sum(
        record["suite"] == board.suite
        and record["benchmark"] in board.benchmarks
        and not is_current(board.results, record)
        for record in board.results.records
    )
    if outdated:
        found.append(f"Left out: {counted(outdated, 'run')} on another version of a benchmark.")
    return found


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


def agreement(board: Board) -> str:
    """Whether a good graph goes with a faithful audit. Empty where that cannot be said."""
    entries = [e for e in board.whole if e.competes and board.by_repeat(e, m.FIDELITY)]
    overall = rank_agreement(
        *([fmean(board.by_repeat(entry, each)) for entry in entries] for each in (m.F1, m.FIDELITY))
    )
    samples: dict[tuple[str, int], list[Record]] = {}
    for entry in entries:
        for sample, record in board.runs[entry].items():
            samples.setdefault(sample, []).append(record)
    within = mean(
        rank_agreement([m.F1(r) or 0 for r in records], [m.PATH_F1(r) or 0 for r in records])
        for records in samples.values()
    )
    if overall is None:
        return ""
    return (
        f"Ranking by F1 and by fidelity agree at a Kendall's tau of {shown(overall, 2)}, where 1 "
        "is the same order and 0 is no relation."
    ) + (
        f" On the average sample, F1 and path F1 agree at {shown(within, 2)}."
        * (within is not None)
    )


def leaderboard_markdown(results: Results) -> str:
    """Every board, as the text of `leaderboard.md`. Empty if the records hold no ranked suite."""
    parts = [
        table.markdown(3 if index else 2)
        for board in boards(results)
        for index, table in enumerate(board_tables(board))
    ]
    opening = ["<!-- Generated by causal-harness -->", f"# {RANKED_SUITES['leaderboard']}\n"]
    return "\n".join([*opening, *(f"{line}\n" for line in GUIDE), *parts]) if parts else ""
