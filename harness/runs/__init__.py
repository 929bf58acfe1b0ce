"""Suite → cells → records."""

from harness.runs.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.runs.results import Results, find_submissions, load_results
from harness.runs.selection import Selection
from harness.runs.suites import SUITES
from harness.runs.sweep import Run, run

__all__ = [
    "SHIPPED_MODEL",
    "SUITES",
    "Cell",
    "Results",
    "Run",
    "Selection",
    "find_submissions",
    "is_simulated",
    "load_results",
    "run",
]
