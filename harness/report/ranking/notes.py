"""What a reader should know beside a board's figures."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from harness.llm.recording.model_names import base_name
from harness.records.schema import Record
from harness.report import measures as m
from harness.report.phrases import counted, listed
from harness.report.ranking.boards import Board
from harness.report.statistics import mean, rank_agreement
from harness.report.table import shown
from harness.report.views import benchmarks_in, is_current, title_of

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
_RAW_WARNING = (
    "In raw simulated data a variable's variance grows along the causal order, so sorting by "
    "variance finds much of the graph, and methods that depend on the columns' units look better "
    "than they would on real measurements. Standardising takes that clue away."
)


def coverage(board: Board, benchmarks: Sequence[str]) -> str:
    if len(benchmarks) == len(board.benchmarks):
        return "has no one repeat on every benchmark"
    titles = listed(title_of(board.results, name) for name in benchmarks)
    return f"has {board.variant} runs only on {titles}"


def cautions(board: Board) -> list[str]:
    """What a reader must know before trusting this board."""
    is_linear = board.suite not in ("real", "practice", "wide")
    found = [_RAW_WARNING] if board.variant == "raw" and is_linear else []
    if board.suite == "practice":
        found.append("Methods may be tuned on these graphs, so their scores here prove little.")
    if any("bank_calls" in each["stamp"] for runs in board.runs.values() for each in runs.values()):
        found.append(
            "A method that reads a model's bank, its recorded answers about each pair, gets the "
            "same answers in every repeat."
        )
    models = {entry.model for entry in board.runs if entry.model}
    found += [
        f"{name} and {base_name(name)} are one model, asked with different prompts. The first "
        "is the later recording. They share one bank, whose rows stand under the second."
        for name in sorted(models)
        if base_name(name) in models - {name}
    ]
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
