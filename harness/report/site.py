"""A static site that needs no network: the leaderboard, the tables, and every cell."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness.drawing import graph_svg
from harness.graph import Graph
from harness.metrics import compare_edges
from harness.records import Cell, Results
from harness.records.schema import Card, Record
from harness.report.boards import boards
from harness.report.leaderboard import GUIDE, board_tables
from harness.report.plots import board_plot
from harness.report.stored_tables import LEADERBOARD, leaderboard_markdown, tables_by_model
from harness.report.table import shown
from harness.report.traces import trace_lines
from harness.report.views import benchmarks_in, title_of
from harness.storage.atomic import write_atomic

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_NODES_DRAWN = 40


def write_site(results: Results, folder: str | Path) -> Path:
    """Write the site into `folder`, and return the path of its first page."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    folder = Path(folder)
    pages = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    pages.filters["shown"] = shown

    def write(name: str, template: str, **values: Any) -> None:
        write_atomic(folder / name, pages.get_template(template).render(**values))

    write_atomic(
        folder / "style.css", graph_svg.STYLE + (_TEMPLATES / "style.css").read_text("utf-8")
    )
    write_atomic(folder / "sort.js", (_TEMPLATES / "sort.js").read_bytes())
    write_atomic(folder / LEADERBOARD, leaderboard_markdown(results))
    drawn = [(board_tables(board), board_plot(board)) for board in boards(results)]
    write(
        "index.html", "leaderboard.html", guide=GUIDE, boards=drawn, submissions=results.submissions
    )
    by_model = tables_by_model(results).items()
    for name, title, reported in (("tables", "Tables", False), ("reported", "As reported", True)):
        groups = {
            m: [t for t in tables if (t.name == "reported") == reported] for m, tables in by_model
        }
        write(f"{name}.html", "tables.html", title=title, groups=groups, reported=reported)

    links: dict[str, list[tuple[str, str]]] = {}
    for benchmark in benchmarks_in(r for r in results.records if r["benchmark"] in results.cards):
        card, title = results.cards[benchmark], title_of(results, benchmark)
        for label, records in _by_method(results, benchmark).items():
            name = _page_name(f"{benchmark} {label}")
            cells = [_cell(record, card) for record in records]
            write(name, "method.html", title=f"{label} on {title}", card=card, cells=cells)
            links.setdefault(title, []).append((label, name))
    write("cells.html", "cells.html", links=links)
    return folder / "index.html"


def _by_method(results: Results, benchmark: str) -> dict[str, list[Record]]:
    cells = {Cell.of(r).order: r for r in results.records if r["benchmark"] == benchmark}
    groups = defaultdict(list)
    for _, record in sorted(
        cells.items(), key=lambda entry: (entry[0][:3], entry[0][3] != "raw", entry[0])
    ):
        groups[record["method"] + (f" ({record['model']})" if record["model"] else "")].append(
            record
        )
    return groups


def _page_name(label: str) -> str:
    readable = re.sub(r"[^a-z0-9]+", "-", label.lower()).strip("-")[:80]
    return f"cell-{readable}-{hashlib.sha256(label.encode()).hexdigest()[:6]}.html"


def _cell(record: Record, card: Card) -> dict[str, Any]:
    reference = Graph(card["nodes"], card["edges"])
    cell = {
        "record": record,
        "trace": "\n".join(trace_lines(record["trace"])),
        "picture": "",
        "kinds": {},
    }
    if record["stamp"].get("reference_sha256") != card["reference_sha256"]:
        return cell  # It was run on an earlier form of the benchmark.
    graph = Graph(card["nodes"], record["edges"], record["undirected"])
    cell["kinds"] = kinds = compare_edges(graph, reference)
    if len(graph.nodes) <= _MOST_NODES_DRAWN:
        cell["picture"] = graph_svg.draw_graph(
            graph,
            path=card["path"],
            edge_classes={edge: kind for kind, edges in kinds.items() for edge in edges},
            extra_edges=kinds["missing"],
            layout=reference,
            title=f"{record['method']} against the reference",
        )
    return cell
