"""What a run stores: the typed record, its files, and how two are compared."""

from harness.records.cells import Cell, is_simulated
from harness.records.schema import Card, Record
from harness.records.store import Results, find_submissions, load_results

__all__ = ["Card", "Cell", "Record", "Results", "find_submissions", "is_simulated", "load_results"]
