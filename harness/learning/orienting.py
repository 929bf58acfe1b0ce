"""Narrow an equivalence class to the DAGs in it that obey prior knowledge (Meek 1995)."""

from __future__ import annotations

import numpy as np

from harness.graph import reachable
from harness.learning.arrays import Pattern
from harness.learning.bitsets import members
from harness.learning.edge_rules import EdgeRules
from harness.learning.equivalence import Pdag


def class_of(dag: Pattern) -> Pdag:
    """The equivalence class of a DAG."""
    graph = Pdag(len(dag))
    for cause, effect in np.argwhere(dag).tolist():
        graph.orient(cause, effect)
    graph.complete()
    return graph


def narrowed(graph: Pdag, rules: EdgeRules) -> Pattern:
    """The graph's pattern, with the directions that `rules` state and those that follow."""
    if direct_one_way_edges(graph, rules):
        direct_implied_edges(graph)
    return graph.pattern()


def can_obey(graph: Pdag, rules: EdgeRules) -> bool:
    """Whether some DAG of this equivalence class has only allowed edges."""
    trial = graph.copy()
    changed = direct_one_way_edges(trial, rules)
    if not all(rules.allowed[a, b] for b in range(trial.size) for a in members(trial.parents[b])):
        return False
    try:
        if changed:
            trial.complete()
    except ValueError:
        return False
    return trial.parents == graph.parents


def direct_one_way_edges(graph: Pdag, rules: EdgeRules) -> list[tuple[int, int]]:
    """Turn each undirected edge away from a direction that is not allowed, and list them."""
    directed = []
    for cause in range(graph.size):
        for effect in members(graph.neighbours[cause]):
            if not rules.allowed[effect, cause]:
                graph.orient(cause, effect)
                directed.append((cause, effect))
    return directed


def direct_implied_edges(graph: Pdag) -> None:
    """Apply Meek's four rules until none applies, but never to close a cycle."""
    before = None
    while before != graph.parents:
        before = graph.parents.copy()
        for a in range(graph.size):
            for b in members(graph.neighbours[a]):
                if _is_implied(graph, a, b):
                    children = dict(enumerate(map(members, graph.children)))
                    if a not in reachable(children, b):
                        graph.orient(a, b)


def _is_implied(graph: Pdag, a: int, b: int) -> bool:
    """Whether b -> a would force a cycle or a new collider."""
    apart = ~graph.adjacent[b]
    sides = graph.neighbours[a] & graph.parents[b]
    return bool(
        graph.parents[a] & apart
        or graph.children[a] & graph.parents[b]
        or any(sides & ~graph.adjacent[side] != 1 << side for side in members(sides))
        or any(
            graph.parents[middle] & graph.neighbours[a] & apart
            for middle in members(graph.adjacent[a] & graph.parents[b])
        )
    )
