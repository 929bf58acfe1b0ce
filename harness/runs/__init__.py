"""Suite → cells → records."""

from harness.runs.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.runs.results import Results, load_results
from harness.runs.suites import SUITES

__all__ = ["SHIPPED_MODEL", "SUITES", "Cell", "Results", "is_simulated", "load_results"]
