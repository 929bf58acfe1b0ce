"""PC's second half: colliders, then Meek's rules.

On a finite sample the rules can disagree, and the first to reach an edge wins. So the order of
every loop here is part of the answer, and it is the order that causal-learn follows.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from harness.learning.arrays import Pattern
from harness.learning.bitsets import members
from harness.learning.edge_rules import EdgeRules
from harness.learning.equivalence import Pdag
from harness.learning.orienting import direct_implied_edges, direct_one_way_edges

Separators = dict[tuple[int, int], int]
"""For a separated pair (lower index first), the bit set of all variables that helped to do it."""

Triple = tuple[int, int, int]


def orient(adjacent: Pattern, separators: Separators, rules: EdgeRules | None = None) -> Pattern:
    """Direct a skeleton's edges. The directions that `rules` state come first, and stand."""
    graph = Pdag(len(adjacent))
    for a, b in np.argwhere(np.triu(adjacent)).tolist():
        graph.join(a, b)
    stated = direct_one_way_edges(graph, rules) if rules else []
    ancestry = _orient_colliders(graph, separators, stated)
    _apply_meek_rules(graph, ancestry)
    if stated:  # Only knowledge can call for the fourth rule.
        direct_implied_edges(graph)
    return graph.pattern()


class _Ancestry:
    """causal-learn's record of who descends from whom, with which it declines to close cycles.

    A new edge's effect learns of all the cause's ancestors, but the effect's descendants learn
    only of the cause. The record therefore misses some long paths, and so must this one.
    """

    def __init__(self, size: int, edges: list[tuple[int, int]]) -> None:
        self._ancestors = [1 << node for node in range(size)]
        for edge in edges:
            self.add(*edge)

    def add(self, cause: int, effect: int) -> None:
        self._ancestors[effect] |= self._ancestors[cause]
        for node, ancestors in enumerate(self._ancestors):
            if ancestors >> effect & 1:
                self._ancestors[node] |= 1 << cause

    def holds(self, ancestor: int, descendant: int) -> bool:
        return bool(self._ancestors[descendant] >> ancestor & 1)


def _orient_colliders(
    graph: Pdag, separators: Separators, stated: list[tuple[int, int]]
) -> _Ancestry:
    rebuilt: list[tuple[int, int]] = []
    since = stated.copy()
    for x, y, z in _triples(graph, shielded=False):
        if x > z or separators.get((x, z), 0) >> y & 1 or graph.children[y] & (1 << x | 1 << z):
            continue
        for cause in (x, z):
            if graph.parents[y] >> cause & 1:
                # Directing an edge a second time makes causal-learn start its record afresh.
                rebuilt, since = [edge for edge in rebuilt + since if edge != (cause, y)], []
            graph.orient(cause, y)
            since.append((cause, y))
    return _Ancestry(graph.size, sorted(rebuilt, key=sorted, reverse=True) + since)


def _apply_meek_rules(graph: Pdag, ancestry: _Ancestry) -> None:
    unshielded, triangles = _triples(graph, shielded=False), _triples(graph, shielded=True)
    middles = defaultdict(list)
    for a, b, c in triangles:
        middles[a, c].append(b)
    kites = [
        (a, 1 << b | 1 << other, c)
        for a, b, c in triangles
        for other in middles[a, c]
        if b < other and not graph.adjacent[b] >> other & 1
    ]

    def direct(cause: int, effect: int) -> None:
        if graph.neighbours[cause] >> effect & 1 and not ancestry.holds(effect, cause):
            graph.orient(cause, effect)
            ancestry.add(cause, effect)

    before = None
    while before != graph.parents:
        before = graph.parents.copy()
        for a, b, c in unshielded:
            if graph.parents[b] >> a & 1:
                direct(b, c)
        for a, b, c in triangles:
            if graph.parents[b] >> a & 1 and graph.parents[c] >> b & 1:
                direct(a, c)
        for a, sides, c in kites:
            if graph.neighbours[a] & graph.parents[c] & sides == sides:
                direct(a, c)


def _triples(graph: Pdag, *, shielded: bool) -> list[Triple]:
    """The walks a, b, c along two edges whose ends are, or are not, adjacent."""
    nodes = range(graph.size)
    steps = [(a, b) for b in nodes for a in members(graph.children[b] | graph.neighbours[b])]
    steps += [(a, b) for b in nodes for a in members(graph.parents[b])]
    onward = defaultdict(list)
    for a, b in steps:
        onward[a].append(b)
    return [
        (a, b, c)
        for a, b in steps
        for c in onward[b]
        if a != c and graph.adjacent[a] >> c & 1 == shielded
    ]
