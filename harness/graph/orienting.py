"""The ways to point a graph's undirected edges."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence

from harness.graph.reachability import Edge, reachable

MOST_STEPS = 20_000


class OrientationSearch:
    """The `arrows` must close no cycle. A new collider is one whose two causes are not joined."""

    def __init__(self, nodes: Sequence[str], arrows: Sequence[Edge], lines: Sequence[Edge]) -> None:
        self._steps = 0
        self._nodes, self._lines = nodes, lines
        self._parents: dict[str, set[str]] = {node: set() for node in nodes}
        self._joined: dict[str, set[str]] = {node: set() for node in nodes}
        for cause, effect in arrows:
            self._parents[effect].add(cause)
        for first, second in (*arrows, *lines):
            self._joined[first].add(second)
            self._joined[second].add(first)

    @property
    def gave_up(self) -> bool:
        return self._steps > MOST_STEPS

    def every(self, colliders: int = 0) -> Iterator[tuple[Edge, ...]]:
        """Each way that makes no cycle, and at most so many new colliders."""
        stack: list[tuple[tuple[Edge, ...], dict[str, set[str]], int]]
        stack = [((), self._parents, colliders)]
        while stack and not self.gave_up:
            pointed, parents, spare = stack.pop()
            if len(pointed) == len(self._lines):
                yield pointed
                continue
            self._steps += 1 + len(self._nodes) // 10
            line = self._lines[len(pointed)]
            for cause, effect in (line[::-1], line):
                left = spare - len(parents[effect] - self._joined[cause])
                if left >= 0 and effect not in reachable(parents, cause):
                    grown = parents | {effect: parents[effect] | {cause}}
                    stack.append(((*pointed, (cause, effect)), grown, left))

    def one(self, chance: random.Random, places: Mapping[str, float]) -> tuple[Edge, ...]:
        """Dor and Tarsi's extension: take away, again and again, a node that can come last.

        Nodes are tried in the order of `places`, which is a random one from 0 to 1 unless given.
        """
        waiting = sorted(self._nodes, key=lambda node: places.get(node, chance.random()))
        joined = {node: set(each) for node, each in self._joined.items()}
        children = {n: {c for c in joined[n] if n in self._parents[c]} for n in self._nodes}
        place: dict[str, int] = {}

        def adds_no_collider(node: str) -> bool:
            loose = joined[node] - self._parents[node]
            return all(joined[node] - {other} <= joined[other] for other in loose)

        while waiting:
            sinks = [node for node in waiting if not children[node]]
            last = next(filter(adds_no_collider, sinks), sinks[0])
            waiting.remove(last)
            place[last] = len(waiting)
            for other in joined[last]:
                joined[other].discard(last)
                children[other].discard(last)
        return tuple((a, b) if place[a] < place[b] else (b, a) for a, b in self._lines)
