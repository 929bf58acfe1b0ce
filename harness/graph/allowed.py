"""The DAGs that a method's answer allows, whatever its variables are called or their order."""

from __future__ import annotations

import random
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import count, islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.graph.graph import Graph
from harness.graph.orienting import OrientationSearch
from harness.graph.reachability import Edge, acyclic_subset, reachable

if TYPE_CHECKING:
    import pandas as pd

MOST_LISTED = 500
DRAWS = 100
_MOST_CUTS_TRIED = 2_000
_ROWS_COMPARED = 1_000

Edges = tuple[Edge, ...]


@dataclass(frozen=True)
class Allowed:
    dags: Sequence[Edges]
    sampled: bool = False
    """Whether these are a random few of too many. They are not equally likely to be drawn."""
    new_colliders: bool = False
    """Whether the undirected edges could not be pointed without one."""


def allowed_dags(
    graph: Graph,
    roles: Sequence[str] = (),
    data: pd.DataFrame | None = None,
    reference: Graph | None = None,
) -> Allowed:
    """Every DAG that keeps as much of `graph` as can be kept.

    Cycles are cut in every way that leaves no edge which could be put back. Undirected edges are
    then pointed in every way that makes no cycle and no new collider, or else the fewest.
    The other arguments tell the variables apart, so that no draw or tie rests on a name or a place.
    """
    if graph.is_dag:
        return Allowed([graph.edges])
    nodes = name_free_order(graph, roles, data, reference)
    ordered = Graph(nodes, graph.edges, graph.undirected)
    try:
        listed = list(islice(_every(ordered), MOST_LISTED + 1))
    except _TooMany:
        listed = []
    sampled = not 0 < len(listed) <= MOST_LISTED
    dags = list(dict.fromkeys(_drawn(ordered))) if sampled else listed
    return Allowed(dags, sampled, any(_adds_collider(ordered, dag) for dag in dags))


class _TooMany(Exception):
    pass


def _every(graph: Graph) -> Iterator[Edges]:
    for arrows in _cuts(graph):
        search = OrientationSearch(graph.nodes, arrows, graph.undirected)
        for colliders in count():
            ways = list(islice(search.every(colliders), MOST_LISTED + 1))
            if search.gave_up:
                raise _TooMany
            if ways:
                yield from ((*arrows, *pointed) for pointed in ways)
                break


def _cuts(graph: Graph) -> Iterator[Edges]:
    """Branch on the first edge of a cycle to go, so that no set of edges comes twice."""
    stack: list[tuple[Edges, Edges]] = [((), ())]
    for _ in range(_MOST_CUTS_TRIED):
        if not stack:
            return
        cut, spared = stack.pop()
        arrows = tuple(edge for edge in graph.edges if edge not in cut)
        parents: dict[str, list[str]] = {}
        for cause, effect in arrows:
            parents.setdefault(effect, []).append(cause)
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            cycle = [edge for edge in pairwise(error.args[1]) if edge not in spared]
            stack += [((*cut, edge), (*spared, *cycle[:i])) for i, edge in enumerate(cycle)]
        else:
            if all(effect in reachable(parents, cause) for cause, effect in cut):
                yield arrows
    raise _TooMany


def _drawn(graph: Graph) -> Iterator[Edges]:
    chance, cyclic = random.Random(0), graph.has_cycle
    for _ in range(DRAWS):
        arrows = graph.edges
        if cyclic:
            kept = set(acyclic_subset(sorted(arrows, key=lambda _: chance.random())))
            arrows = tuple(edge for edge in arrows if edge in kept)
        yield (*arrows, *OrientationSearch(graph.nodes, arrows, graph.undirected).one(chance, {}))


def _adds_collider(graph: Graph, dag: Edges) -> bool:
    pointed, joined = dag[len(dag) - len(graph.undirected) :], set(dag)
    return any(
        other != cause and (cause, other) not in joined and (other, cause) not in joined
        for cause, effect in pointed
        for other, child in dag
        if child == effect
    )


def name_free_order(
    graph: Graph, roles: Sequence[str], data: pd.DataFrame | None, reference: Graph | None = None
) -> list[str]:
    """By role, then by the ranks of a column's values, then by place in the graphs."""
    marks = {node: (roles.index(node) if node in roles else -1, b"") for node in graph.nodes}
    if data is not None:
        for node, (role, _) in marks.items():
            ranks = np.unique(data[node].to_numpy()[:_ROWS_COMPARED], return_inverse=True)[1]
            marks[node] = role, ranks.astype(">u2").tobytes()
    links: dict[str, list[tuple[int, str]]] = {node: [] for node in graph.nodes}
    for kind, arcs in enumerate((graph.edges, graph.arcs, reference.arcs if reference else ())):
        for cause, effect in arcs:
            links[cause].append((2 * kind, effect))
            links[effect].append((2 * kind + 1, cause))
    colours = _ranked(marks)
    while len(set(colours.values())) < len(colours):
        finer = _ranked(
            {n: (colours[n], sorted((kind, colours[m]) for kind, m in links[n])) for n in colours}
        )
        if finer == colours:
            # Nothing tells these apart, so any of them may go first.
            shades = list(colours.values())
            alike = (node for node in colours if shades.count(colours[node]) > 1)
            first = min(alike, key=colours.__getitem__)
            finer = _ranked({node: (colours[node], node != first) for node in colours})
        colours = finer
    return sorted(colours, key=colours.__getitem__)


def _ranked(keys: Mapping[str, Any]) -> dict[str, int]:
    ordered = sorted(keys.values())
    return {node: bisect_left(ordered, key) for node, key in keys.items()}
