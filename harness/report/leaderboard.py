"""A board's two rankings, and the figures behind each."""

from __future__ import annotations

from itertools import groupby
from statistics import fmean, median

from harness.report.boards import Board, Measure
from harness.report.statistics import mean, rank_agreement, told_apart, with_interval
from harness.report.table import Table, shown
from harness.report.views import is_valid_dag


def metric(key: str) -> Measure:
    return lambda record: record["metrics"][key]


def fidelity(key: str) -> Measure:
    return lambda record: (record["fidelity"] or {}).get(key)


STRUCTURE, FIDELITY = metric("f1"), fidelity("pair_f1")
GUIDE = [
    "Each figure is a mean over the benchmarks, then over the repeats, with its 95% interval. "
    "A board holds only the repeats that all of its methods share. A failed cell counts as the "
    "empty graph.",
    "Structure is ranked by F1. Fairness fidelity is ranked by the F1 of the edges on paths, over "
    "every pair of a root and a non-root. Level with: the ranks that a paired t-test at 5% cannot "
    "tell from this one. A floor is a trivial rule that a method should beat.",
]
_STRUCTURE_COLUMNS: dict[str, tuple[Measure, int]] = {
    "F1": (STRUCTURE, 2),
    "SHD": (metric("shd"), 1),
    "SID": (metric("sid_repaired"), 1),
    "AID": (metric("aid_repaired"), 1),
    "DAGs": (is_valid_dag, 2),
}
_FIDELITY_COLUMNS = {
    "Path recovered": "path_recovered",
    "Path F1": "path_f1",
    "Right sign": "sign_right",
    "Effect error": "effect_error",
    "False zeros": "false_zero",
    "All pairs: F1": "pair_f1",
    "All pairs: false zeros": "pair_false_zeros",
    "All pairs: false paths": "pair_false_paths",
}


def board_tables(board: Board) -> list[Table]:
    return [_rankings(board), _structure(board), _fidelity(board)]


def scores(board: Board, measure: Measure) -> dict[str, list[float]]:
    """Each method's score in each repeat, the best method first."""
    found = {m: [value or 0.0 for value in board.by_repeat(m, measure)] for m in board.cells}
    return dict(sorted(found.items(), key=lambda entry: -round(fmean(entry[1]), 9)))


def _rankings(board: Board) -> Table:
    sides = []
    for measure in (STRUCTURE, FIDELITY):
        ranked = scores(board, measure)
        sides.append(
            [
                [board.label(method), with_interval(values), _level_with(method, ranked)]
                for method, values in ranked.items()
            ]
        )
    rows = [
        [str(rank), *left, *right] for rank, (left, right) in enumerate(zip(*sides, strict=True), 1)
    ]
    notes = [f"Repeats: {len(board.repeats)}. {_agreement(board)}"]
    if board.left_out:
        notes.append(f"Not ranked, for lack of some benchmarks: {', '.join(board.left_out)}.")
    headers = ["Rank", "By structure", "F1", "Level with", "By fidelity", "Fidelity", "Level with"]
    return Table("rankings", board.title, headers, rows, notes)


def _level_with(method: str, ranked: dict[str, list[float]]) -> str:
    ranks = [
        rank
        for rank, other in enumerate(ranked, 1)
        if other != method and not told_apart(ranked[method], ranked[other])
    ]
    runs = [[r for _, r in run] for _, run in groupby(enumerate(ranks), lambda e: e[1] - e[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs) or "none"


def _agreement(board: Board) -> str:
    methods = [method for method in board.cells if not board.is_floor(method)]
    by_structure, by_fidelity = scores(board, STRUCTURE), scores(board, FIDELITY)
    overall = rank_agreement(
        *([fmean(each[m]) for m in methods] for each in (by_structure, by_fidelity))
    )
    within = mean(
        rank_agreement(
            [STRUCTURE(r) or 0 for r in sample], [fidelity("path_f1")(r) or 0 for r in sample]
        )
        for sample in zip(*map(board.records, methods), strict=True)
    )
    return (
        f"Without the floors, the two rankings agree at a Kendall's tau of {shown(overall, 2)}. On "
        f"the average sample, F1 and the F1 on the audited paths agree at {shown(within, 2)}."
    )


def _structure(board: Board) -> Table:
    rows = []
    for method in scores(board, STRUCTURE):
        usage = [record["usage"] for record in board.records(method)]
        rows.append(
            [
                board.label(method),
                *(
                    with_interval(board.by_repeat(method, m), d)
                    for m, d in _STRUCTURE_COLUMNS.values()
                ),
                shown(fmean(each["calls"] for each in usage), 1),
                shown(
                    round(
                        fmean(each["prompt_tokens"] + each["completion_tokens"] for each in usage)
                    )
                ),
                shown(sum(record["status"] == "failed" for record in board.records(method))),
            ]
        )
    headers = ["Method", *_STRUCTURE_COLUMNS, "Calls", "Tokens", "Failed cells"]
    note = "Lower is better for SHD, SID and AID. Calls and tokens are for one cell."
    return Table("structure", "Structure", headers, rows, [note])


def _fidelity(board: Board) -> Table:
    rows = []
    for method in scores(board, FIDELITY):
        ratios = [r for r in map(fidelity("mass_ratio"), board.records(method)) if r is not None]
        means = (board.by_repeat(method, fidelity(key)) for key in _FIDELITY_COLUMNS.values())
        ratio = shown(float(median(ratios)) if ratios else None, 2)
        rows.append([board.label(method), *map(with_interval, means), ratio])
    headers = ["Method", *_FIDELITY_COLUMNS, "Median mass ratio"]
    note = (
        "A false zero: the reference has a path and the graph has none. A false path: the reverse."
    )
    return Table("fidelity", "Fairness fidelity", headers, rows, [note])
