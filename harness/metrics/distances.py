"""SID and AID through gadjid, which must see only DAGs and CPDAGs.

It panics on a cycle, past `except Exception`, and scores a graph that is no CPDAG without
complaint. So each graph is checked here first.
"""

from __future__ import annotations

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from harness.graph import Graph, acyclic_subset

_ARROW, _LINE = 1, 2


def identification_distances(graph: Graph, reference: Graph) -> dict[str, int | None]:
    """`sid` and `aid`, None where undefined, and both again with `graph` repaired if need be."""
    sid = aid = None
    defined = is_dag_or_cpdag(graph)
    if len(reference.nodes) > 1 and is_dag_or_cpdag(reference):
        import gadjid

        true, guess = _matrix(reference), _matrix(graph if defined else repaired(graph))
        # On DAGs the parent AID is the SID. Unlike `gadjid.sid`, it also takes CPDAGs.
        sid = gadjid.parent_aid(true, guess, edge_direction="from row to column")[1]
        aid = gadjid.ancestor_aid(true, guess, edge_direction="from row to column")[1]
    return {
        "sid": sid if defined else None,
        "aid": aid if defined else None,
        "sid_repaired": sid,
        "aid_repaired": aid,
    }


def repaired(graph: Graph) -> Graph:
    """A DAG: directed edges first, then undirected ones, each unless it closes a cycle."""
    return graph if graph.is_dag else Graph(graph.nodes, acyclic_subset(graph.arcs))


def is_dag_or_cpdag(graph: Graph) -> bool:
    """For a CPDAG, the four conditions of Andersson, Madigan and Perlman (1997), theorem 4.1."""
    if graph.has_cycle or not graph.undirected:
        return graph.is_dag
    import networkx as nx

    arrows, lines, arcs = nx.DiGraph(), nx.Graph(), graph.to_networkx()
    for part, edges in ((arrows, graph.edges), (lines, graph.undirected)):
        part.add_nodes_from(graph.nodes)
        part.add_edges_from(edges)

    def apart(a: str, b: str) -> bool:
        return not arcs.has_edge(a, b) and not arcs.has_edge(b, a)

    def protected(a: str, b: str) -> bool:
        others = [c for c in arrows.pred[b] if c != a]
        flanks = [c for c in others if lines.has_edge(a, c)]
        return (
            any(apart(c, b) for c in arrows.pred[a])
            or any(apart(a, c) or arrows.has_edge(a, c) for c in others)
            or any(apart(c, d) for c, d in combinations(flanks, 2))
        )

    component = nx.condensation(arcs).graph["mapping"]
    return (
        all(component[a] != component[b] for a, b in graph.edges)
        and nx.is_chordal(lines)
        and not any(apart(a, c) for a, b in graph.edges for c in lines[b])
        and all(protected(a, b) for a, b in graph.edges)
    )


def _matrix(graph: Graph) -> NDArray[np.int8]:
    index = {node: i for i, node in enumerate(graph.nodes)}
    matrix = np.zeros((len(index), len(index)), dtype=np.int8)
    for code, edges in ((_ARROW, graph.edges), (_LINE, graph.undirected)):
        for a, b in edges:
            matrix[index[a], index[b]] = code
    return matrix
