"""A board's order, each row against the leader, and what a model adds to a search."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from harness.records.schema import edition_of
from harness.report.measures import F1
from harness.report.ranking.boards import Board
from harness.report.ranking.entries import Entry
from harness.report.statistics import LEVEL, Paired, corrected

# Each guided method, the one to quote first, and the same search without a model.
UNGUIDED = {
    "order-guided": "order-posterior",
    "got-cd-guided": "order-posterior",
    "got-cd-fair": "order-posterior",
    "pc-llm": "pc",
}
# Their search is their edition's, which may be one that no method runs alone.
_SEARCHING_BY_EDITION = ("got-cd-guided", "got-cd-fair")


@dataclass(frozen=True)
class Standing:
    entry: Entry
    rank: int | None
    """None for a floor or the ceiling. Equal means share a rank."""
    f1: float
    repeats: int
    against_leader: Paired | None
    """This entry minus the leader. None for the leader, or with no repeat in common."""


def standings(board: Board) -> list[Standing]:
    """The methods by mean F1, then the ceiling and the floors."""
    means = {entry: round(fmean(board.by_repeat(entry, F1)), 9) for entry in board.whole}
    order = sorted(
        means,
        key=lambda e: (not e.competes, e.kind == "floor", -means[e], -len(board.whole[e]), e.spec),
    )
    rivals = [entry for entry in order if entry.competes]
    tests = paired_tests(board, [(entry, rivals[0]) for entry in rivals[1:]])
    return [
        Standing(
            entry,
            1 + sum(means[other] > means[entry] for other in rivals) if entry.competes else None,
            means[entry],
            len(board.whole[entry]),
            tests.get((entry, rivals[0])) if rivals else None,
        )
        for entry in order
    ]


def paired_tests(
    board: Board, pairs: Iterable[tuple[Entry, Entry]]
) -> dict[tuple[Entry, Entry], Paired]:
    """Those of the pairs that share a repeat, corrected together."""
    found = {pair: test for pair in pairs if (test := board.paired(*pair, F1))}
    return dict(zip(found, corrected(list(found.values())), strict=True))


def model_gains(board: Board) -> dict[tuple[Entry, Entry], Paired]:
    """Each guided entry minus the same search without a model."""
    entries = sorted(board.whole, key=lambda entry: entry.spec)
    pairs = [
        (entry, Entry(plain, None))
        for guided, plain in UNGUIDED.items()
        for entry in entries
        if entry.method == guided and not _has_own_search(board, entry)
    ]
    return paired_tests(board, pairs)


def _has_own_search(board: Board, entry: Entry) -> bool:
    editions = {edition_of(record["stamp"]) for record in board.records(entry)}
    has_control = all(edition.guided_methods_have_a_control for edition in editions)
    return entry.method in _SEARCHING_BY_EDITION and not has_control


def outcome(test: Paired | None) -> str:
    """What a test lets one say of its first side, in a word or two."""
    if test is None:
        return "no shared repeat"
    if test.p is None:
        return "untested"
    side = "ahead" if test.difference > 0 else "behind"
    if test.significant:
        return side
    return f"likely {side}" if test.p < LEVEL else "not told apart"
