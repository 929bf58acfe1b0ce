"""Suite → cells → records."""

from harness.runs.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.runs.discovery import discover, open_model
from harness.runs.rehearsal import estimate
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
    "discover",
    "estimate",
    "find_submissions",
    "is_simulated",
    "load_results",
    "open_model",
    "run",
]
