"""The DAGs that a graph with undirected edges allows."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from harness.audit.roles import Roles
from harness.graph import Edge
from harness.graph.dags import Dag
from harness.graph.orienting import OrientationSearch

MOST_DAGS = 200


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
    search = OrientationSearch(nodes, arrows, lines)
    found = list(islice(search.every(), MOST_DAGS + 1))
    sampled = not found or len(found) > MOST_DAGS or search.gave_up
    if sampled:
        chance = random.Random(0)
        # Half lean towards the audit's assumptions, so that those DAGs are not missed by luck.
        leaning = {roles.outcome: -1, roles.protected: 2}
        drawn = (search.one(chance, leaning if i % 2 else {}) for i in range(MOST_DAGS))
        found = list(dict.fromkeys(drawn))
    return Orientations([Dag(nodes, [*arrows, *pointed]) for pointed in found], sampled)
