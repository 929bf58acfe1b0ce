"""A board's figures: the ranking, and F1 against fairness fidelity."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import TYPE_CHECKING, Any

from harness.report.measures import F1, FIDELITY
from harness.report.ranking.boards import Board
from harness.report.ranking.entries import KINDS
from harness.report.ranking.standings import standings
from harness.report.statistics import margin

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLOURS = {
    "data": "#1d5fa8",
    "model": "#b4530a",
    "hybrid": "#0f766e",
    "floor": "#737b87",
    "ceiling": "#374151",
}
# Without a fixed salt and no date, each build would give other files.
_STYLE: Any = {
    "svg.hashsalt": "board",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
}
_UNDATED = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}


@contextmanager
def _figure(width: float, height: float) -> Iterator[tuple[Figure, Axes]]:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # A model's name may be in any script.
        figure = Figure(figsize=(width, height))
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        yield figure, axes


def _saved(figure: Figure) -> dict[str, bytes]:
    files = {}
    for suffix, metadata in _UNDATED.items():
        drawn = io.BytesIO()
        figure.savefig(drawn, format=suffix, metadata=metadata, bbox_inches="tight")
        files[suffix] = drawn.getvalue()
    return files


def _spread(values: Sequence[float]) -> float | None:
    return margin(values) if values[1:] else None


def ranking_plot(board: Board) -> dict[str, bytes]:
    """The figure's files, by suffix."""
    rows = standings(board)
    with _figure(4.5, 0.6 + 0.24 * len(rows)) as (figure, axes):
        for place, row in enumerate(rows):
            spread = _spread(board.by_repeat(row.entry, F1))
            axes.errorbar(row.f1, place, xerr=spread, fmt="o", color=COLOURS[row.entry.kind], ms=4)
        names = [row.entry.label + (f", {row.entry.model}" * bool(row.entry.model)) for row in rows]
        axes.set_yticks(
            range(len(rows)), [f"{n} [{r.repeats}]" for n, r in zip(names, rows, strict=True)]
        )
        axes.set(xlim=(-0.02, 1), ylim=(len(rows) - 0.5, -0.5), title=board.title)
        axes.set_xlabel("F1, with its 95% interval over the [repeats]")
        axes.grid(axis="x", color="#e5e7eb")
        return _saved(figure)


def board_plot(board: Board) -> dict[str, bytes]:
    """The figure's files, by suffix. A point carries its rank. Empty if there is no fidelity."""
    rows = [row for row in standings(board) if board.by_repeat(row.entry, FIDELITY)]
    if not rows:
        return {}
    with _figure(5.2, 4.2) as (figure, axes):
        legend = {}
        for row in reversed(rows):
            x, y = (board.by_repeat(row.entry, measure) for measure in (F1, FIDELITY))
            at, colour = (fmean(x), fmean(y)), COLOURS[row.entry.kind]
            axes.errorbar(*at, _spread(y), _spread(x), color=colour, lw=0.7, alpha=0.45, zorder=1)
            marker = {"floor": "v", "ceiling": "^"}.get(row.entry.kind, "o")
            size = 13 if row.rank else 8
            [legend[row.entry.kind]] = axes.plot(
                *at, marker, color=colour, ms=size, mec="white", zorder=3
            )
            if row.rank:
                axes.text(
                    *at,
                    str(row.rank),
                    color="white",
                    size=7,
                    ha="center",
                    va="center_baseline",
                    zorder=3,
                )
        axes.set(xlabel="Structure: F1", ylabel="Fairness fidelity")
        for limits, setter in ((axes.get_xlim(), axes.set_xlim), (axes.get_ylim(), axes.set_ylim)):
            setter(max(limits[0], -0.04), min(limits[1], 1.04))
        kinds = [kind for kind in KINDS if kind in legend]
        handles, labels = [legend[kind] for kind in kinds], [KINDS[kind] for kind in kinds]
        axes.legend(handles, labels, frameon=False, loc="upper left", markerscale=0.7)
        return _saved(figure)
