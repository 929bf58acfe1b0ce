"""The DAGs that a graph with undirected edges allows."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from harness.audit.roles import Roles
from harness.graph import Edge
from harness.graph.dags import Dag, reachable

MOST_DAGS = 200
_MOST_STEPS = 20_000


@dataclass(frozen=True)
class Orientations:
    dags: list[Dag]
    sampled: bool
    """Whether these are a random few. They are not equally likely to be drawn."""


def orientations(
    nodes: Sequence[str], arrows: Sequence[Edge], lines: Sequence[Edge], roles: Roles
) -> Orientations:
    """Each way to point the `lines` that adds no cycle and no collider of unjoined causes.

    PC can return a graph that has no such way. Then colliders are allowed, and ways are sampled.
    """
    search = _Search(nodes, arrows, lines)
    found = list(islice(search.every(), MOST_DAGS + 1))
    sampled = not found or len(found) > MOST_DAGS or search.steps > _MOST_STEPS
    if sampled:
        chance = random.Random(0)
        # Half lean towards the audit's assumptions, so that those DAGs are not missed by luck.
        drawn = (search.one(chance, roles if i % 2 else None) for i in range(MOST_DAGS))
        found = list(dict.fromkeys(drawn))
    return Orientations([Dag(nodes, [*arrows, *pointed]) for pointed in found], sampled)


class _Search:
    def __init__(self, nodes: Sequence[str], arrows: Sequence[Edge], lines: Sequence[Edge]) -> None:
        self.steps = 0
        self._nodes, self._lines = nodes, lines
        self._parents: dict[str, set[str]] = {node: set() for node in nodes}
        self._joined: dict[str, set[str]] = {node: set() for node in nodes}
        for cause, effect in arrows:
            self._parents[effect].add(cause)
        for first, second in (*arrows, *lines):
            self._joined[first].add(second)
            self._joined[second].add(first)

    def every(self) -> Iterator[tuple[Edge, ...]]:
        stack: list[tuple[Edge, ...]] = [()]
        while stack and self.steps <= _MOST_STEPS:
            pointed = stack.pop()
            if len(pointed) == len(self._lines):
                yield pointed
                continue
            self.steps += 1 + len(self._nodes) // 10
            parents = {node: set(each) for node, each in self._parents.items()}
            for cause, effect in pointed:
                parents[effect].add(cause)
            line = self._lines[len(pointed)]
            for cause, effect in (line[::-1], line):
                if parents[effect] <= self._joined[cause] and effect not in reachable(
                    parents, cause
                ):
                    stack.append((*pointed, (cause, effect)))

    def one(self, chance: random.Random, roles: Roles | None) -> tuple[Edge, ...]:
        """Dor and Tarsi's extension: take away, again and again, a node that can come last."""
        late = {roles.outcome: -1, roles.protected: 2} if roles else {}
        waiting = sorted(self._nodes, key=lambda node: late.get(node, chance.random()))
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
