"""Greedy equivalence search (Chickering 2002)."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

import numpy as np

from harness.learning.arrays import Pattern
from harness.learning.bitsets import members
from harness.learning.edge_rules import EdgeRules
from harness.learning.equivalence import Pdag
from harness.learning.orienting import can_obey, class_of, narrowed
from harness.learning.scores import Score

# Gains closer than this, a row of data, are equal: the order of the columns then decides.
_TIE_A_ROW = 1e-10

Move = tuple[float, int, int, int]
"""Minus the gain, x, y, and the clique of y's neighbours that count among its parents."""


def ges(score: Score, rules: EdgeRules | None = None) -> Pattern:
    """The equivalence class reached by the best insertions, and then the best deletions.

    Under `rules` it starts from the required edges, and enters only classes with a DAG that obeys.
    """
    graph = Pdag(score.size) if rules is None else class_of(rules.required)
    tie = _TIE_A_ROW * score.rows
    insertions = _Insertions(graph, score, tie, rules)
    while move := insertions.best():
        _insert(graph, move)
    while deletions := sorted(_deletions(graph, score, tie, rules)):
        move = min(
            (move for move in deletions if move[0] <= deletions[0][0] + tie),
            key=lambda move: _rank(move, _shared_neighbours(graph, *move[1:3]) & ~move[3]),
        )
        _delete(graph, move)
    return graph.pattern() if rules is None else narrowed(graph, rules)


def _insert(graph: Pdag, move: Move) -> Pdag:
    _, x, y, clique = move
    for other in (x, *members(clique & ~graph.adjacent[x])):
        graph.orient(other, y)
    graph.complete()
    return graph


def _delete(graph: Pdag, move: Move) -> Pdag:
    _, x, y, clique = move
    colliders = _shared_neighbours(graph, x, y) & ~clique
    graph.remove(x, y)
    for collider in members(colliders):
        graph.orient(x, collider)
        graph.orient(y, collider)
    graph.complete()
    return graph


def _shared_neighbours(graph: Pdag, x: int, y: int) -> int:
    return graph.neighbours[y] & graph.adjacent[x]


def _rank(move: Move, turned: int) -> tuple[int, int, int, tuple[int, ...]]:
    """Among equal moves: the earliest columns, then the fewest edges given a direction."""
    return move[1], move[2], turned.bit_count(), members(turned)


class _Insertions:
    """The insertions that would raise the score, renewed only around what a move has changed."""

    def __init__(self, graph: Pdag, score: Score, tie: float, rules: EdgeRules | None) -> None:
        self._graph, self._score, self._tie, self._rules = graph, score, tie, rules
        self._gains: dict[tuple[int, int], list[tuple[float, int]]] = {}
        self._surroundings: list[tuple[int, ...]] = [()] * graph.size
        self._moves: list[list[Move]] = [[] for _ in range(graph.size)]

    def best(self) -> Move | None:
        graph = self._graph
        self._renew()
        tied: list[Move] = []
        reach: dict[tuple[int, int], int] = {}
        for move in heapq.merge(*filter(None, self._moves)):
            loss, x, y, clique = move
            if tied and loss > tied[0][0] + self._tie:
                break
            if (y, clique) not in reach:
                reach[y, clique] = graph.reachable(y, blocked=clique)
            if reach[y, clique] >> x & 1:
                continue
            if self._rules is None or can_obey(_insert(graph.copy(), move), self._rules):
                tied.append(move)
        return min(tied, key=lambda m: _rank(m, m[3] & ~graph.adjacent[m[1]]), default=None)

    def _renew(self) -> None:
        graph, adjacent = self._graph, self._graph.adjacent
        for y, (parents, neighbours) in enumerate(
            zip(graph.parents, graph.neighbours, strict=True)
        ):
            surroundings: tuple[int, ...] = (parents, neighbours, adjacent[y])
            if neighbours:
                surroundings += tuple(adjacent[node] for node in members(neighbours))
            if surroundings != self._surroundings[y]:
                self._surroundings[y] = surroundings
                self._moves[y] = sorted(self._moves_into(y))

    def _moves_into(self, y: int) -> Iterator[Move]:
        graph = self._graph
        for clique in graph.cliques(graph.neighbours[y]):
            if self._rules and not self._rules.allowed[list(members(clique)), y].all():
                continue
            # Every neighbour of y that touches x has to be in the clique.
            barred = graph.adjacent[y] | 1 << y
            for outsider in members(graph.neighbours[y] & ~clique):
                barred |= graph.adjacent[outsider]
            for loss, x in self._improvements(y, graph.parents[y] | clique):
                if not barred >> x & 1:
                    yield loss, x, y, clique

    def _improvements(self, y: int, parents: int) -> list[tuple[float, int]]:
        if (y, parents) not in self._gains:
            gains = self._score.gains(y, members(parents))
            if self._rules:
                gains = np.where(self._rules.allowed[:, y], gains, 0)
            better = np.nonzero(gains > self._tie)[0]
            losses = (-gains[better]).tolist()
            self._gains[y, parents] = list(zip(losses, better.tolist(), strict=True))
        return self._gains[y, parents]


def _deletions(graph: Pdag, score: Score, tie: float, rules: EdgeRules | None) -> Iterator[Move]:
    for y in range(graph.size):
        for x in members(graph.parents[y] | graph.neighbours[y]):
            if rules and (rules.required[x, y] or rules.required[y, x]):
                continue
            for clique in graph.cliques(_shared_neighbours(graph, x, y)):
                rest = (graph.parents[y] | clique) & ~(1 << x)
                gain = score.local(y, members(rest)) - score.local(y, members(rest | 1 << x))
                move = -gain, x, y, clique
                if gain > tie and (rules is None or can_obey(_delete(graph.copy(), move), rules)):
                    yield move
