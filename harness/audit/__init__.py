"""Judge a graph, and the data behind it, for fairness."""

from harness.audit.paper import paper_audit
from harness.audit.verdict import VERDICTS

__all__ = ["VERDICTS", "paper_audit"]
