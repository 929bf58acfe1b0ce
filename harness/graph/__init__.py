"""Graphs, and questions about their routes."""

from harness.graph.graph import Graph
from harness.graph.reachability import Edge, GrowingDag, acyclic_subset, reachable
from harness.graph.trace import TraceStep

__all__ = ["Edge", "Graph", "GrowingDag", "TraceStep", "acyclic_subset", "reachable"]
