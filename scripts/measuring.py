"""Time and memory, for the benchmark scripts. Memory is read as Linux reports it."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

HARNESS = [sys.executable, "-m", "harness"]


def seconds(work: Callable[[], object], tries: int = 1) -> float:
    """The quickest of some tries."""
    times = []
    for _ in range(tries):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def measure(*command: object) -> tuple[float, float]:
    """A command's seconds, and the most megabytes that it and its workers held together."""
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _kilobytes(process.pid))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - began, peak / 1000


def _kilobytes(pid: int) -> int:
    """Proportional set size, so that a library that processes share counts once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(
            _kilobytes(int(child)) for each in lists for child in each.read_text().split()
        )
    return 0
