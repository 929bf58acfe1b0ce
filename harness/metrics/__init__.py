"""Judge a graph against a reference: its structure, and what an audit built on it would say."""

from harness.metrics.fairness import fidelity
from harness.metrics.scoring import score
from harness.metrics.structure import compare_edges, score_graph

__all__ = ["compare_edges", "fidelity", "score", "score_graph"]
