"""A progress bar on a terminal, and a line now and then in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from harness.cli.output import note

if TYPE_CHECKING:
    from harness.runs import Run

_SECONDS_BETWEEN_LINES = 30
_STOPPING = "Stopping. Replies in flight are paid for, so they are stored first; Ctrl-C skips that."


@contextmanager
def show_progress() -> Iterator[Callable[[Run], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    began = printed = time.monotonic()
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    shown = sys.stderr.isatty()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not shown)
    task = bar.add_task("Starting", total=None)

    def update(run: Run) -> None:
        nonlocal printed
        now = time.monotonic()
        if run.stopping and run.spent and isinstance(sys.exception(), KeyboardInterrupt):
            note(_STOPPING)
        parts = [f"{run.done:,} of {run.total:,} cells", run.spent]
        if run.share_done:
            left = (now - began) * (1 - run.share_done) / run.share_done
            parts.append(f"about {timedelta(seconds=round(left))} left")
        line = "; ".join(filter(None, parts))
        bar.update(task, total=1, completed=run.share_done, description=line)
        if not shown and now - printed > _SECONDS_BETWEEN_LINES:
            printed = now
            note(line)

    if not shown:
        yield update
        return
    with bar:
        yield update
