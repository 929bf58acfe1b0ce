"""Suite → cells → records."""

from harness.records.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.records.store import Results, find_submissions, load_results
from harness.runs.discovery import discover, open_model
from harness.runs.execute.rescoring import rescore
from harness.runs.execute.run_state import Run
from harness.runs.execute.sweep import run
from harness.runs.plan.catalogue import catalogue
from harness.runs.plan.selection import Selection
from harness.runs.plan.suites import SUITES
from harness.runs.replies.rehearsal import estimate
from harness.runs.replies.upkeep import conversation, prune

__all__ = [
    "SHIPPED_MODEL",
    "SUITES",
    "Cell",
    "Results",
    "Run",
    "Selection",
    "catalogue",
    "conversation",
    "discover",
    "estimate",
    "find_submissions",
    "is_simulated",
    "load_results",
    "open_model",
    "prune",
    "rescore",
    "run",
]
