"""The last step of a search that was bound by prior knowledge."""

from dataclasses import replace

from harness.graph import Graph, Knowledge
from harness.sentences import Sentence


def with_required_edges(graph: Graph, knowledge: Knowledge) -> Graph:
    """Add the required edges of columns that were set aside, and warn of a way round the tiers."""
    if not knowledge:
        return graph
    required = knowledge.among(graph.nodes).required
    graph = replace(graph, edges=(*graph.edges, *required))
    for later in (name for tier in knowledge.tiers[1:] for name in tier if name in graph.nodes):
        for earlier in graph.downstream(later):
            if knowledge.precedes(earlier, later):
                return graph.with_warnings(
                    Sentence("way-round-tiers", later=later, earlier=earlier)
                )
    return graph
