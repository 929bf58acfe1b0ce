"""Draw a graph as inline SVG, with causes above their effects. Needs no script and no Graphviz."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import pairwise
from math import hypot

from harness.drawing.layered_layout import Point, layered
from harness.graph import Edge, Graph

STYLE = """
.graph { max-width: 100%; height: auto; font: 13px system-ui, sans-serif; }
.graph .node rect { fill: var(--node, #fff); stroke: var(--line, #6b7280); }
.graph .node text { fill: var(--ink, #111827); text-anchor: middle; }
.graph .node.marked rect { stroke: var(--mark, #1d4ed8); stroke-width: 2; }
.graph .edge { color: var(--line, #6b7280); }
.graph .edge path { fill: none; stroke: currentColor; stroke-width: 1.2; }
.graph .edge polygon { fill: currentColor; }
.graph .edge.marked { color: var(--mark, #1d4ed8); }
.graph .edge.marked path { stroke-width: 2.6; }
.graph .edge.missing { color: var(--gap, #c2410c); }
.graph .edge.missing path { stroke-dasharray: 6 4; stroke-width: 1.8; }
"""
"""Put this in the page's style sheet, and add rules for classes of your own."""

_LINE, _LETTER, _PADDING, _ARROW = 16, 7.4, 9, 9


def draw_graph(
    graph: Graph,
    *,
    path: Sequence[str] = (),
    edge_classes: Mapping[Edge, str] | None = None,
    node_classes: Mapping[str, str] | None = None,
    extra_edges: Iterable[Edge] = (),
    layout: Graph | None = None,
    title: str = "Causal graph",
) -> str:
    """An `<svg>` element. Names are escaped, and it has no ids, so a page can hold many.

    The nodes and edges of `path` get the class `marked`. `extra_edges` are drawn although the
    graph lacks them, with the class `missing` unless `edge_classes` gives another. Drawings with
    the same `layout` graph put each node on the same row.
    """
    edge_classes, node_classes = edge_classes or {}, node_classes or {}
    extra = [edge for edge in dict.fromkeys(extra_edges) if edge not in graph.edges]
    edges = list(dict.fromkeys([*graph.edges, *graph.undirected, *extra]))
    labels = {n: textwrap.wrap(n, 18, max_lines=4, placeholder="…") or [""] for n in graph.nodes}
    sizes = {
        node: (max(map(_width, lines)) + 2 * _PADDING, len(lines) * _LINE + 12.0)
        for node, lines in labels.items()
    }
    ranking = [e for e in layout.arcs if set(e) <= set(sizes)] if layout else None
    centres, routes, (width, height) = layered(sizes, edges, ranking)
    steps, lines = set(pairwise(path)), set(graph.undirected)

    drawn = []
    for edge in edges:
        directed = edge not in lines
        ways = [edge] if directed else [edge, edge[::-1]]
        classes = ["edge", *[edge_classes[way] for way in ways if way in edge_classes][:1]]
        classes += ["missing"] * (edge in extra and edge not in edge_classes)
        classes += ["undirected"] * (not directed) + ["marked"] * bool(steps.intersection(ways))
        name = f"{edge[0]} {'→' if directed else '—'} {edge[1]}"
        drawn.append(_group(classes, name, _curve(routes[edge], directed)))
    drawn.sort(key=lambda group: "marked" in group.partition(">")[0])  # Marked edges on top.
    for node, (x, y) in centres.items():
        w, h = sizes[node]
        shape = f'<rect x="{x - w / 2:.1f}" y="{y - h / 2:.1f}" width="{w:.1f}" height="{h:.0f}"'
        text = "".join(
            f'<text x="{x:.1f}" y="{y - h / 2 + 2.5 + _LINE * row:.1f}">{escape(line)}</text>'
            for row, line in enumerate(labels[node], 1)
        )
        classes = ["node", node_classes.get(node, ""), "marked" * (node in path)]
        drawn.append(_group(classes, node, f'{shape} rx="6"/>{text}'))
    return (
        f'<svg class="graph" role="img" aria-label="{escape(title)}" width="{width:.0f}" '
        f'height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}">{"".join(drawn)}</svg>'
    )


def _width(text: str) -> float:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return _LETTER * (len(text) + 0.8 * wide + 0.25 * sum(map(str.isupper, text)))


def _group(classes: list[str], title: str, body: str) -> str:
    names = escape(" ".join(filter(None, classes)))
    return f'<g class="{names}"><title>{escape(title)}</title>{body}</g>'


def _curve(points: list[Point], directed: bool) -> str:
    """A curve through `points` that is upright at each of them, and its arrowhead."""
    (x, y), head = points[-1], ""
    if directed:
        dx, dy = (x - points[-2][0]) / 6, y - points[-2][1]
        dx, dy = (_ARROW * part / (hypot(dx, dy) or 1) for part in (dx, dy))
        corners = [(x, y), *((x - dx + s * dy, y - dy - s * dx) for s in (0.45, -0.45))]
        head = f'<polygon points="{" ".join(f"{a:.1f},{b:.1f}" for a, b in corners)}"/>'
        points = [*points[:-1], (x - dx, y - dy)]
    course = f"M{points[0][0]:.1f},{points[0][1]:.1f}"
    for (x0, y0), (x1, y1) in pairwise(points):
        middle = (y0 + y1) / 2
        lean = (x1 - x0) / 12 if directed and (x1, y1) == points[-1] else 0
        course += f"C{x0:.1f},{middle:.1f} {x1 - lean:.1f},{middle:.1f} {x1:.1f},{y1:.1f}"
    return f'<path d="{course}"/>{head}'
