"""An audit as one self-contained page, for a reader with no causal training."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from harness.audit.render.summary import Report, effect_name, sections, shown_effects
from harness.drawing import graph_svg
from harness.graph import Graph

MEANINGS = {
    "within-tolerance": (
        "No effect above the tolerance",
        "The data rule out an effect that matters.",
    ),
    "missed-by-graph": (
        "There is an effect, and the graph misses it",
        "An audit that trusted this graph would understate the effect, or report none.",
    ),
    "effect-found": (
        "There is an effect",
        "It is too clear to be chance.",
    ),
    "inconclusive": ("The data do not settle it", "This is not a finding of fairness."),
}
_MOST_NODES_DRAWN = 40


def audit_page(report: Report) -> str:
    from jinja2 import Environment, StrictUndefined

    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = templates.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    picture, left_out = _picture(report)
    return template.render(
        report=report,
        meaning=MEANINGS[report["verdict"]],
        sections=sections(report),
        picture=picture,
        left_out=left_out,
        style=graph_svg.STYLE,
        **_bars(report),
    )


def _picture(report: Report) -> tuple[str, int]:
    stored, ends = report["graph"], [report["protected"], report["outcome"]]
    on_paths, missing = (
        [(a, b) for a, b in e] for e in (stored["on_paths"], report["missing_edges"])
    )
    joined = [*missing, *on_paths, *stored["edges"], *stored["undirected"]]
    nodes = list(dict.fromkeys([*ends, *(node for edge in joined for node in edge)]))
    drawn = set(nodes[:_MOST_NODES_DRAWN])
    edges, lines, extra = (
        [(a, b) for a, b in each if {a, b} <= drawn]
        for each in (stored["edges"], stored["undirected"], missing)
    )
    svg = graph_svg.draw_graph(
        Graph([node for node in stored["nodes"] if node in drawn], edges, lines),
        edge_classes=dict.fromkeys(on_paths, "marked"),
        node_classes=dict.fromkeys(ends, "marked"),
        extra_edges=extra,
    )
    return svg, len(stored["nodes"]) - len(drawn)


def _bars(report: Report) -> dict[str, Any]:
    """Each effect's interval as percentages of the chart's width, with zero in the middle."""
    effects = [e for e in shown_effects(report) if e["standardised"]["low"] is not None]
    sizes = [abs(value) for effect in effects for value in effect["standardised"].values()]
    reach = 1.1 * max([1.5 * report["tolerance"], *sizes])
    bars = [
        {"name": effect_name(effect, report), "supported": effect["supported"]}
        | {key: round(50 + 50 * value / reach, 2) for key, value in effect["standardised"].items()}
        for effect in effects
    ]
    return {"bars": bars, "reach": reach, "band": round(50 * report["tolerance"] / reach, 2)}
