"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from harness.cli.output import note

if TYPE_CHECKING:
    from harness.runs import Run

_SECONDS_BEFORE_A_LINE, _MOST_SECONDS_BETWEEN_LINES = 5, 30
_STOPPING = "Stopping. Replies in flight are paid for, so they are stored first; Ctrl-C skips that."


class Activity:
    """What a command is doing. Call it with new words, and the share that is done if known."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._began = self._part_began = time.monotonic()
        self.share: float | None = None

    def __call__(self, doing: str, share: float | None = None) -> None:
        # A share that falls back belongs to a new part of the work, which has its own pace.
        if share is None or share < (self.share or 0):
            self._part_began = time.monotonic()
        self._doing, self.share = doing, share

    def __str__(self) -> str:
        spent = time.monotonic() - self._began
        line = f"{self._doing}; {timedelta(seconds=round(spent))} so far"
        if self.share:
            left = (time.monotonic() - self._part_began) * (1 - self.share) / self.share
            line += f", about {timedelta(seconds=round(left))} left"
        return line


@contextmanager
def show_activity(doing: str) -> Iterator[Activity]:
    """Show that slow work goes on, even if it never reports. Quick work leaves no line in a log.

    >>> with show_activity("Running ges") as say:
    ...     say("Rerun 12 of 50", 12 / 50)
    """
    activity, ended = Activity(doing), threading.Event()
    show = _draw_bar if sys.stderr.isatty() else _write_lines
    thread = threading.Thread(target=show, args=(activity, ended), daemon=True)
    thread.start()
    try:
        yield activity
    finally:
        ended.set()
        thread.join()


@contextmanager
def show_progress(before: str | None = None) -> Iterator[Callable[[Run], None]]:
    """A `progress` callback for a sweep. `before` is shown until the sweep first reports."""
    with ExitStack() as stack:
        say = stack.enter_context(show_activity(before)) if before else None

        def update(run: Run) -> None:
            nonlocal say
            if run.stopping and run.spent and isinstance(sys.exception(), KeyboardInterrupt):
                note(_STOPPING)
            say = say or stack.enter_context(show_activity("Starting"))
            parts = [f"{run.done:,} of {run.total:,} cells", run.spent]
            say("; ".join(filter(None, parts)), run.share_done)

        yield update


def _write_lines(activity: Activity, ended: threading.Event) -> None:
    pause = _SECONDS_BEFORE_A_LINE
    while not ended.wait(pause):
        note(str(activity))
        pause = min(2 * pause, _MOST_SECONDS_BETWEEN_LINES)


def _draw_bar(activity: Activity, ended: threading.Event) -> None:
    if ended.wait(1):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(str(activity), total=None)
        while not ended.wait(0.2):
            total = None if activity.share is None else 1
            bar.update(task, total=total, completed=activity.share, description=str(activity))
