"""Graphs, questions about their routes, and what is known of their edges beforehand."""

from harness.graph.graph import Graph
from harness.graph.knowledge import Knowledge
from harness.graph.reachability import Edge, GrowingDag, acyclic_subset, reachable
from harness.graph.trace import TraceStep

__all__ = ["Edge", "Graph", "GrowingDag", "Knowledge", "TraceStep", "acyclic_subset", "reachable"]
