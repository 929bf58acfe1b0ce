"""What a board shows, in sentences that follow from its figures."""

from __future__ import annotations

from collections.abc import Sequence

from harness.report.phrases import counted, listed
from harness.report.ranking.boards import Board
from harness.report.ranking.standings import Standing, model_gains, standings
from harness.report.statistics import Paired, p_value
from harness.report.table import shown
from harness.report.views import is_papers_model, papers_model


def headline(board: Board) -> list[str]:
    """Who leads, how surely, what a model adds, and whose models these are: a paragraph each."""
    rows = standings(board)
    ranked = [row for row in rows if row.rank]
    if not ranked:
        return ["Floors and the ceiling apart, no method ran on all of these benchmarks."]
    sureness = " ".join([*_sureness(ranked), *_floor_warning(rows)])
    return list(filter(None, [_leader(board, ranked), sureness, _gains(board), _models(board)]))


def _leader(board: Board, ranked: Sequence[Standing]) -> str:
    first = [row for row in ranked if row.rank == 1]
    score = f"a mean F1 of {shown(first[0].f1, 2)}"
    if first[1:]:
        return f"{listed(str(row.entry) for row in first)} share the lead, with {score}."
    verb = "leads" if ranked[1:] else "is the only method ranked"
    repeats = counted(first[0].repeats, "repeat")
    return f"{first[0].entry} {verb}: {score} over {repeats} of {board.scope}."


def _sureness(ranked: Sequence[Standing]) -> list[str]:
    others = ranked[1:]
    if not others or others[0].rank == 1:
        return []
    rival, test = others[0].entry, others[0].against_leader
    if test is None:
        said = f"It shares no repeat with the runner-up, {rival}, so the lead cannot be tested."
    else:
        shared = (
            f"On the {counted(test.repeats, 'repeat')} that they share, the runner-up, {rival},"
        )
        if test.difference < 0:
            said = f"{shared} trails by {_size(test)}, {_significance(test)}."
        elif test.difference > 0:
            said = f"{shared} is in fact ahead by {_size(test)}, {_significance(test)}."
        else:
            said = f"{shared} scores the same."
    tests = [row.against_leader for row in others]
    beaten = sum(bool(each and each.significant and each.difference < 0) for each in tests)
    tally = f"The leader is significantly ahead of {beaten or 'none'} of the {len(others)} others."
    return [said, tally] if others[1:] else [said]


def _size(test: Paired) -> str:
    return test.gap().lstrip("+-")


def _significance(test: Paired) -> str:
    if test.p is None:
        return "which one repeat cannot test" if test.repeats == 1 else "the same in every repeat"
    sign = "" if p_value(test.p_corrected).startswith("<") else "= "
    p = f"corrected p {sign}{p_value(test.p_corrected).replace('<', '< ')}"
    return f"which is {'' if test.significant else 'not '}significant ({p})"


def _floor_warning(rows: Sequence[Standing]) -> list[str]:
    floors = [row for row in rows if row.entry.kind == "floor"]
    if not floors or round(floors[0].f1, 2) < round(rows[0].f1, 2):
        return []
    return [f"No method beats the trivial rule {floors[0].entry}, at {shown(floors[0].f1, 2)}."]


def _gains(board: Board) -> str:
    if not any(entry.model for entry in board.whole):
        return ""
    said: dict[str | None, str] = {}
    for (guided, plain), test in model_gains(board).items():
        change = f"{'adds' if test.difference > 0 else 'costs'} {_size(test)} of F1"
        effect = f"{change}, {_significance(test)}" if test.difference else "changes nothing"
        said.setdefault(
            guided.model,
            f"In {guided.method} against {plain.method}, on {counted(test.repeats, 'repeat')}, "
            f"{guided.model} {effect}.",
        )
    if not said:
        return (
            "What a model adds is not measured here: no guided method shares a repeat with the "
            "same search without a model."
        )
    return " ".join(
        ["What a model adds shows against the same search without one.", *said.values()]
    )


def _models(board: Board) -> str:
    theirs = papers_model()
    models = sorted({entry.model for entry in board.whole if entry.model})
    same = [model for model in models if is_papers_model(model)]
    others = [model for model in models if model not in same]
    if not others:
        return f"{listed(same)} is the paper's model." if same else ""
    if same:
        verb = "are" if others[1:] else "is"
        return f"{listed(same)} is the paper's model; {listed(others)} {verb} not."
    return f"The paper's model, {theirs}, is not on this board, which has only {listed(others)}."
