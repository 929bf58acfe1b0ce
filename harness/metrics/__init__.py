"""Judge a graph against a reference: its structure, and what an audit built on it would say."""

from harness.metrics.classes import cpdag
from harness.metrics.fairness import fidelity
from harness.metrics.registry import metric
from harness.metrics.scoring import score
from harness.metrics.structure import compare_edges, score_graph
from harness.metrics.values import Fidelity, Metrics

__all__ = [
    "Fidelity",
    "Metrics",
    "compare_edges",
    "cpdag",
    "fidelity",
    "metric",
    "score",
    "score_graph",
]
