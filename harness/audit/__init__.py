"""Judge a graph for fairness: the paper's audit, and one that does not rest on the graph."""

from harness.audit.own_data import audit
from harness.audit.paper import paper_audit
from harness.audit.render.page import audit_page
from harness.audit.render.summary import audit_text
from harness.audit.verdict import VERDICTS

__all__ = ["VERDICTS", "audit", "audit_page", "audit_text", "paper_audit"]
