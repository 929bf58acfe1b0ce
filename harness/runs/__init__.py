"""Suite → cells → records."""

from harness.runs.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.runs.conformance import check
from harness.runs.discovery import discover, open_model
from harness.runs.listing import catalogue
from harness.runs.rehearsal import estimate
from harness.runs.results import Results, find_submissions, load_results
from harness.runs.scaffold import new_method
from harness.runs.selection import Selection
from harness.runs.submission import submit
from harness.runs.suites import SUITES
from harness.runs.sweep import Run, run
from harness.runs.upkeep import conversation, prune
from harness.runs.verification import verify

__all__ = [
    "SHIPPED_MODEL",
    "SUITES",
    "Cell",
    "Results",
    "Run",
    "Selection",
    "catalogue",
    "check",
    "conversation",
    "discover",
    "estimate",
    "find_submissions",
    "is_simulated",
    "load_results",
    "new_method",
    "open_model",
    "prune",
    "run",
    "submit",
    "verify",
]
