"""Draw a graph as inline SVG, with causes above their effects. Needs no script and no Graphviz."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from harness.drawing.layered_layout import layered
from harness.drawing.shapes import box, box_size, canvas, curve, group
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


def draw_graph(
    graph: Graph,
    *,
    edge_classes: Mapping[Edge, str] | None = None,
    node_classes: Mapping[str, str] | None = None,
    extra_edges: Iterable[Edge] = (),
) -> str:
    """An `<svg>` element. Names are escaped, and it has no ids, so a page can hold many.

    `extra_edges` are drawn although the graph lacks them, with the class `missing` unless
    `edge_classes` gives another.
    """
    edge_classes, node_classes = edge_classes or {}, node_classes or {}
    extra = [edge for edge in dict.fromkeys(extra_edges) if edge not in graph.edges]
    edges = list(dict.fromkeys([*graph.edges, *graph.undirected, *extra]))
    sizes = {node: box_size(node) for node in graph.nodes}
    centres, routes, size = layered(sizes, edges)
    lines = set(graph.undirected)

    drawn = []
    for edge in edges:
        directed = edge not in lines
        ways = [edge] if directed else [edge, edge[::-1]]
        classes = ["edge", *[edge_classes[way] for way in ways if way in edge_classes][:1]]
        classes += ["missing"] * (edge in extra and edge not in edge_classes)
        classes += ["undirected"] * (not directed)
        name = f"{edge[0]} {'→' if directed else '—'} {edge[1]}"
        drawn.append(group(classes, name, curve(routes[edge], directed)))
    drawn.sort(key=lambda each: "marked" in each.partition(">")[0])  # Marked edges on top.
    for node, centre in centres.items():
        classes = ["node", node_classes.get(node, "")]
        drawn.append(group(classes, node, box(node, centre)))
    return canvas("Causal graph", size, drawn)
