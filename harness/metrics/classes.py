"""The Markov equivalence class of a graph: all that observational data can say of it."""

from functools import lru_cache

import numpy as np

from harness.graph import Graph
from harness.learning.equivalence import Pdag
from harness.metrics.distances import repaired


@lru_cache(maxsize=64)
def cpdag(graph: Graph) -> Graph:
    """`graph` with only the directions that every DAG of its skeleton and colliders shares.

    A graph that no DAG fits, such as one with a cycle, is first made a DAG.
    """
    index, pdag = {node: i for i, node in enumerate(graph.nodes)}, Pdag(len(graph.nodes))
    for a, b in graph.undirected:
        pdag.join(index[a], index[b])
    for cause, effect in repaired(Graph(graph.nodes, graph.edges)).edges:
        pdag.orient(index[cause], index[effect])
    try:
        pdag.complete()
    except ValueError:
        return cpdag(repaired(graph))
    pattern = pdag.pattern()
    arrows, lines = (
        [(graph.nodes[i], graph.nodes[j]) for i, j in np.argwhere(marks).tolist()]
        for marks in (pattern & ~pattern.T, pattern & pattern.T)
    )
    return Graph(graph.nodes, arrows, lines)
