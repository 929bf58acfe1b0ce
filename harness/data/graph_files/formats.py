"""Graphs in and out: edge CSV, DOT, GraphML, dagitty text and JSON."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from xml.etree import ElementTree

from harness.data.graph_files import dot
from harness.data.names import folded, match_name, tidy
from harness.data.tables.csv_text import csv_text
from harness.data.tables.lists import read_list
from harness.data.tables.workbooks import OLD_EXCEL, ZIP
from harness.data.text_files import decoded, small_file
from harness.errors import InputError
from harness.graph import Graph
from harness.storage.atomic import write_atomic
from harness.storage.outputs import marked

_WANTED = "an edge CSV with cause,effect columns, or a DOT, GraphML or dagitty file"
_EDGE_COLUMNS = {
    "cause": ("cause", "from", "source", "parent"),
    "effect": ("effect", "to", "target", "child"),
    "kind": ("kind", "type"),
}


def read_graph(path: str | Path, names: Iterable[str] | None = None) -> Graph:
    """The graph in a file, whose content decides its format.

    Given the `names` of a table's columns, the nodes are spelled as those are, and a node that is
    none of them is refused.
    """
    found = _statements(small_file(path), path)
    known = None if names is None else list(names)
    spelling = {}
    first: dict[str, str] = {}
    for node, label in found.labels.items():
        if known is None:
            # In a typed list, `Sex` and `sex` are one node.
            spelling[node] = first.setdefault(folded(node), tidy(node)) if not label else tidy(node)
        else:
            by_label = label and folded(node) not in map(folded, known)
            spelling[node] = match_name(label if by_label else node, known, "column for the node")
    links = [(spelling[a], arrow, spelling[b]) for a, arrow, b in found.links]
    return Graph(
        spelling.values(),
        [(a, b) if arrow == "->" else (b, a) for a, arrow, b in links if arrow in ("->", "<-")],
        [(a, b) for a, arrow, b in links if arrow == "--"],
        bidirected=[(a, b) for a, arrow, b in links if arrow == "<->"],
    )


def on_names(graph: Graph, names: Iterable[str]) -> Graph:
    """`graph` with its nodes spelled as in `names`."""
    known = list(names)
    return graph.renamed({n: match_name(n, known, "column for the node") for n in graph.nodes})


def write_graph(graph: Graph, path: str | Path) -> None:
    """Write `graph` in the format that the file's ending names."""
    write_atomic(path, graph_writer(path)(graph))


def graph_writer(path: str | Path) -> Callable[[Graph], str]:
    suffix = Path(path).suffix.lower() or ".csv"
    if suffix not in _WRITERS:
        raise InputError(f"A graph cannot be written as {suffix}; use {', '.join(_WRITERS)}.")
    return _WRITERS[suffix]


def _statements(content: bytes, path: str | Path) -> dot.Statements:
    text = "" if content[:4] in (ZIP, OLD_EXCEL) else decoded(content, path, _WANTED).strip()
    try:
        if text.startswith("<"):
            return _from_graphml(text)
        if text.startswith("{"):
            return _from_json(text)
        if dot.OPENING.match(text) or Path(path).suffix.lower() in (".dot", ".gv", ".dagitty"):
            return dot.parse(text)
    except (ValueError, ElementTree.ParseError, RecursionError) as error:
        raise InputError(f"{path} is not a readable graph ({error}); give {_WANTED}.") from None
    found = dot.Statements()
    for line, row in read_list(content, path, _EDGE_COLUMNS):
        cause, effect = row["cause"], row["effect"]
        if not cause:
            raise InputError(f"Row {line} of {path} has no cause; add one or remove the row.")
        found.labels.update(dict.fromkeys(filter(None, (cause, effect)), ""))
        if effect:
            undirected = row.get("kind", "").lower() in ("undirected", "--", "---")
            found.links.append((cause, "--" if undirected else "->", effect))
    return found


def _from_json(text: str) -> dot.Statements:
    value = json.loads(text)
    try:
        links = [(str(a), "->", str(b)) for a, b in value["edges"]]
        links += [(str(a), "--", str(b)) for a, b in value.get("undirected", ())]
        nodes = [*map(str, value.get("nodes", ())), *(n for a, _, b in links for n in (a, b))]
    except (KeyError, TypeError, ValueError):
        raise ValueError("`edges` must be a list of [cause, effect] pairs") from None
    return dot.Statements({node: node for node in nodes}, links)


def _from_graphml(text: str) -> dot.Statements:
    """networkx refuses a file that mixes directed and undirected edges, as a PC result does."""
    root = ElementTree.fromstring(text)
    graph = root.find("{*}graph")
    if graph is None:
        raise ValueError("it has no <graph> element")
    keys = {k.get("id") for k in root.iterfind("{*}key") if k.get("attr.name") in ("name", "label")}
    names = {}
    for node in graph.iterfind(".//{*}node"):
        labels = [data.text for data in node.iterfind("{*}data") if data.get("key") in keys]
        labels += [node.findtext("{*}data//{*}NodeLabel"), node.get("id")]
        names[node.get("id", "")] = next((label for label in labels if label and label.strip()), "")
    default = "false" if graph.get("edgedefault") == "undirected" else "true"
    links = []
    for edge in graph.iterfind(".//{*}edge"):
        a, b = (edge.get(end, "") for end in ("source", "target"))
        arrow = "->" if edge.get("directed", default) in ("true", "1") else "--"
        links.append((names.setdefault(a, a), arrow, names.setdefault(b, b)))
    if not all(names.values()):
        raise ValueError("a node or an end of an edge has no name")
    return dot.Statements({name: name for name in names.values()}, links)


def _graphml_text(graph: Graph) -> str:
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    body = ElementTree.SubElement(root, "graph", edgedefault="directed")
    for node in graph.nodes:
        ElementTree.SubElement(body, "node", id=node)
    for a, b in graph.edges:
        ElementTree.SubElement(body, "edge", source=a, target=b)
    for a, b in graph.undirected:
        ElementTree.SubElement(body, "edge", source=a, target=b, directed="false")
    ElementTree.indent(root)
    text = io.BytesIO()
    ElementTree.ElementTree(root).write(text, encoding="utf-8", xml_declaration=True)
    return text.getvalue().decode() + "\n"


def _edge_csv(graph: Graph) -> str:
    if not graph.undirected:
        return csv_text([("cause", "effect"), *graph.edges])
    rows = [(*edge, "directed") for edge in graph.edges]
    rows += [(*edge, "undirected") for edge in graph.undirected]
    return csv_text([("cause", "effect", "kind"), *rows])


def graph_json(graph: Graph) -> dict[str, object]:
    return {
        "format": 1,
        "nodes": list(graph.nodes),
        "edges": [list(edge) for edge in graph.edges],
        "undirected": [list(edge) for edge in graph.undirected],
    }


_WRITERS: dict[str, Callable[[Graph], str]] = {
    ".csv": _edge_csv,
    ".dot": dot.dot_text,
    ".gv": dot.dot_text,
    ".graphml": _graphml_text,
    ".dagitty": dot.dagitty_text,
    ".txt": dot.dagitty_text,
    ".json": lambda graph: json.dumps(graph_json(graph), indent=2) + "\n",
}


GRAPH_FILE = marked(
    "a graph as `discover` writes it",
    r"\Acause,effect(,kind)?\n",
    r"\A(digraph|p?dag) \{\n",
    "<graphml",
    r'"undirected": ',
)
