"""The names of `harness.records` that `harness.runs` offers too."""

from harness.records.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.records.store import Results, find_submissions, load_results

__all__ = ["SHIPPED_MODEL", "Cell", "Results", "find_submissions", "is_simulated", "load_results"]
