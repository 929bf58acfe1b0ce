"""F1 against fairness fidelity, as inline SVG."""

from __future__ import annotations

import io
from itertools import cycle
from statistics import fmean

from harness.report.boards import Board
from harness.report.leaderboard import FIDELITY, STRUCTURE, scores
from harness.report.statistics import margin

_MARKERS = "osD^vP<X>"


def board_plot(board: Board) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    across, up = scores(board, STRUCTURE), scores(board, FIDELITY)
    # Without a fixed salt and date, each run would give another file.
    with matplotlib.rc_context(
        {"svg.hashsalt": board.title, "svg.fonttype": "none", "text.parse_math": False}
    ):
        figure = Figure(figsize=(5, 4.6), layout="constrained")
        axes = figure.subplots()
        for method, marker in zip(board.cells, cycle(_MARKERS)):
            x, y = across[method], up[method]
            errors = (margin(x), margin(y)) if len(x) > 1 else (None, None)
            colour = "#9ca3af" if board.is_floor(method) else None
            axes.errorbar(
                fmean(x),
                fmean(y),
                errors[1],
                errors[0],
                marker,
                color=colour,
                label=method,
                elinewidth=0.8,
            )
        axes.set(
            xlim=(-0.03, 1), ylim=(-0.03, 1), xlabel="Structure: F1", ylabel="Fairness fidelity"
        )
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=9)
        drawn = io.StringIO()
        figure.savefig(
            drawn, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return "<svg" + drawn.getvalue().partition("<svg")[2]
