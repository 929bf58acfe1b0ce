"""A layered layout after Sugiyama: rank the nodes, order each row, then straighten the edges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from statistics import fmean

from harness.graph import Edge, acyclic_subset
from harness.graph.dags import Dag

Point = tuple[float, float]
Slot = str | tuple[Edge, int]
"""A node, or the place where a long edge crosses a row."""

_GAP, _ROW_GAP, _MARGIN, _SWEEPS = 14, 46, 8, 8
_NARROWEST = 480


def layered(
    sizes: Mapping[str, Point], edges: Sequence[Edge]
) -> tuple[dict[str, Point], dict[Edge, list[Point]], Point]:
    """The centre of each node, the points along each edge, and the size of the whole."""
    rank = _ranks(list(sizes), edges)
    rows: list[list[Slot]] = [[] for _ in range(max(rank.values(), default=-1) + 1)]
    for node, row in rank.items():
        rows[row].append(node)
    chains: dict[Edge, list[Slot]] = {}
    above: dict[Slot, list[Slot]] = defaultdict(list)
    below: dict[Slot, list[Slot]] = defaultdict(list)
    for edge in edges:
        top, bottom = sorted(edge, key=rank.__getitem__)
        crossed = range(rank[top] + 1, rank[bottom])
        chains[edge] = [top, *((edge, row) for row in crossed), bottom]
        for row in crossed:
            rows[row].append((edge, row))
        for upper, lower in pairwise(chains[edge]) if rank[top] < rank[bottom] else ():
            below[upper].append(lower)
            above[lower].append(upper)

    room = {s: sizes[s][0] + _GAP if isinstance(s, str) else 10.0 for row in rows for s in row}
    x = _straightened(_ordered(rows, above, below), room, above, below)
    heights = [max((sizes[s][1] for s in row if isinstance(s, str)), default=0) for row in rows]
    tops = list(accumulate((h + _ROW_GAP for h in heights), initial=float(_MARGIN)))
    centres = {node: (x[node], tops[row] + heights[row] / 2) for node, row in rank.items()}
    width = max((x[slot] + room[slot] / 2 for slot in x), default=0) + _MARGIN
    level = any(rank[a] == rank[b] == len(rows) - 1 for a, b in edges)
    height = max(tops[-1] + _MARGIN - (_ROW_GAP / 2 if level else _ROW_GAP), 0)

    # Edges meet a side of a node at separate points, in the order in which they arrive.
    sides: dict[tuple[str, int], list[tuple[float, Edge]]] = defaultdict(list)
    for edge, chain in chains.items():
        sides[str(chain[0]), 1].append((x[chain[1]], edge))
        sides[str(chain[-1]), 1 if rank[edge[0]] == rank[edge[1]] else -1].append(
            (x[chain[-2]], edge)
        )
    ports = {}
    for (node, side), arrivals in sides.items():
        step = min(14, (sizes[node][0] - 12) / len(arrivals))
        for place, (_, edge) in enumerate(sorted(arrivals)):
            offset = (place - (len(arrivals) - 1) / 2) * step
            ports[edge, node] = (x[node] + offset, centres[node][1] + side * sizes[node][1] / 2)
    routes = {}
    for edge, chain in chains.items():
        start, end = ports[edge, str(chain[0])], ports[edge, str(chain[-1])]
        points = [
            (x[slot], tops[slot[1]] + part * heights[slot[1]])
            for slot in chain
            if not isinstance(slot, str)
            for part in (0, 1)
        ]
        if rank[edge[0]] == rank[edge[1]]:
            points = [((start[0] + end[0]) / 2, tops[rank[edge[0]] + 1] - _ROW_GAP / 2)]
        routes[edge] = [start, *points, end][:: 1 if chain[0] == edge[0] else -1]
    return centres, routes, (width, height)


def _ranks(nodes: list[str], edges: Sequence[Edge]) -> dict[str, int]:
    forward = set(acyclic_subset(edges))
    dag = Dag(nodes, [edge if edge in forward else (edge[1], edge[0]) for edge in edges])
    rank: dict[str, int] = {}
    for node in dag.order:
        rank[node] = max((rank[parent] + 1 for parent in dag.parents[node]), default=0)
    for node in reversed(dag.order):
        if len(dag.children[node]) > len(dag.parents[node]):  # Moving it down shortens the edges.
            rank[node] = min(rank[child] for child in dag.children[node]) - 1
    joined = {node for edge in edges for node in edge}
    first = max((rank[node] + 1 for node in joined), default=0)
    for place, node in enumerate(node for node in nodes if node not in joined):
        rank[node] = first + place // 5
    return {node: rank[node] for node in nodes}


def _ordered(
    rows: list[list[Slot]], above: Mapping[Slot, list[Slot]], below: Mapping[Slot, list[Slot]]
) -> list[list[Slot]]:
    """Sort rows by the mean place of their neighbours, and keep the order that crosses least."""
    place = {slot: index / len(row) for row in rows for index, slot in enumerate(row)}
    best, fewest = rows, None
    for sweep in range(_SWEEPS):
        near = below if sweep % 2 else above
        for row in reversed(rows) if sweep % 2 else rows:
            row.sort(key=lambda slot: fmean([place[other] for other in near[slot] or [slot]]))
            place.update({slot: (index + 0.5) / len(row) for index, slot in enumerate(row)})
        links = [[(place[a], place[b]) for a in row for b in below[a]] for row in rows]
        if max(map(len, links), default=0) > 150:  # Too tangled for the count to be worth its cost.
            return rows
        crossings = sum(
            (a - c) * (b - d) < 0 for row in links for (a, b), (c, d) in combinations(row, 2)
        )
        if fewest is None or crossings < fewest:
            best, fewest = [list(row) for row in rows], crossings
    return best


def _straightened(
    rows: list[list[Slot]],
    room: Mapping[Slot, float],
    above: Mapping[Slot, list[Slot]],
    below: Mapping[Slot, list[Slot]],
) -> dict[Slot, float]:
    """Move each slot as near to its neighbours as the others in its row allow."""
    x: dict[Slot, float] = {}
    packed = []
    for row in rows:
        ends = list(accumulate(room[slot] for slot in row))
        packed.append([end - room[s] / 2 - ends[-1] / 2 for s, end in zip(row, ends, strict=True)])
        x.update(zip(row, packed[-1], strict=True))
    widths = [sum(room[slot] for slot in row) for row in rows]
    widest = max([_NARROWEST, *widths])
    for _ in range(_SWEEPS):
        for row, tight, width in zip(rows, packed, widths, strict=True):
            # Isotonic regression: neighbours that would overlap move as one pool.
            pools: list[list[float]] = []
            for slot, base in zip(row, tight, strict=True):
                pools.append([fmean([x[s] for s in above[slot] + below[slot] or [slot]]) - base])
                while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
                    pools[-2:] = [pools[-2] + pools[-1]]
            slack = (widest - width) / 2
            shifts = [
                s for pool in pools for s in [max(-slack, min(slack, fmean(pool)))] * len(pool)
            ]
            x.update({s: b + d for s, b, d in zip(row, tight, shifts, strict=True)})
    left = min((x[slot] - room[slot] / 2 for slot in x), default=0)
    return {slot: value - left + _MARGIN for slot, value in x.items()}
