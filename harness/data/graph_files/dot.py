"""DOT, and dagitty's dialect of it. One parser reads both, as no library reads the second."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from harness.graph import Graph

_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | \#[^\n]* | /\*.*?\*/
    | (?P<token> "(?:\\.|[^"\\])*" | <-> | -> | <- | -- | <(?:[^<>]|<[^<>]*>)*> | [{}\[\];,=:]
    | -?[^\s{}\[\];,=:"<>@-]+ )""",
    re.VERBOSE | re.DOTALL,
)
_ARROWS = ("->", "<-", "--", "<->")
_DIRECTIONS = {"none": "--", "both": "<->", "back": "<-"}
OPENING = re.compile(
    r"""(?:\s|//[^\n]*\n|\#[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*+(strict\s+)?
    (digraph|graph|dag|pdag|mag|pag)\b\s*("[^"]*"|\w+)?\s*\{""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Statements:
    labels: dict[str, str] = field(default_factory=dict)
    """Each node's label, which is its name unless it has another."""
    links: list[tuple[str, str, str]] = field(default_factory=list)
    """From, arrow, to."""


def parse(text: str) -> Statements:
    """Raises `ValueError`, with what is wrong, on text that is neither language."""
    opening = OPENING.match(text)
    if not opening:
        raise ValueError("it does not open with `digraph {` or `dag {`")
    tokens, position = [], opening.end()
    while position < len(text):
        match = _TOKEN.match(text, position)
        if not match:
            line = text.count("\n", 0, position) + 1
            raise ValueError(f"line {line} has a stray {text[position]!r}")
        tokens += [match["token"]] if match["token"] else []
        position = match.end()
    found, stack = Statements(), tokens[::-1]
    try:
        _block(stack, found, {})
    except (IndexError, RecursionError):
        raise ValueError("a brace or bracket is not closed") from None
    if set(stack) - {";"}:
        raise ValueError("there is more after its closing brace")
    return found


def _block(stack: list[str], found: Statements, edge_defaults: dict[str, str]) -> list[str]:
    """Read statements up to the closing brace, and return the nodes that they name."""
    members: list[str] = []
    while stack[-1] != "}":
        if stack[-1] in (";", ","):
            stack.pop()
        elif stack[-2] == "=":
            del stack[-3:]
        elif stack[-1].lower() in ("graph", "node", "edge") and stack[-2] == "[":
            kind, attributes = stack.pop().lower(), _attributes(stack)
            edge_defaults = edge_defaults | attributes if kind == "edge" else edge_defaults
        else:
            ends, arrows = [_end(stack, found, edge_defaults)], []
            while stack[-1] in _ARROWS:
                arrows.append(stack.pop())
                ends.append(_end(stack, found, edge_defaults))
            attributes = _attributes(stack)
            if not arrows and attributes.get("label", "\\N") != "\\N":
                found.labels.update(dict.fromkeys(ends[0], attributes["label"]))
            attributes = edge_defaults | attributes
            for left, arrow, right in zip(ends, arrows, ends[1:], strict=False):
                arrow = _DIRECTIONS.get(attributes.get("dir", ""), arrow)
                if attributes.get("style") != "invis":
                    found.links += [(a, arrow, b) for a in left for b in right]
            members += [node for end in ends for node in end]
    stack.pop()
    return members


def _end(stack: list[str], found: Statements, edge_defaults: dict[str, str]) -> list[str]:
    token = stack.pop()
    if token.lower() == "subgraph":
        while (token := stack.pop()) != "{":
            pass
    if token == "{":
        return _block(stack, found, edge_defaults)
    if token in _ARROWS or token in "}[];,=:":
        raise ValueError(f"{token!r} stands where a name should")
    while stack[-1] == ":":  # A port says only where on the node to draw the edge.
        del stack[-2:]
    name = _unquoted(token)
    found.labels.setdefault(name, name)
    return [name]


def _attributes(stack: list[str]) -> dict[str, str]:
    attributes = {}
    while stack[-1] == "[":
        while (key := stack.pop()) != "]":
            if stack[-1] == "=":
                stack.pop()
                attributes[_unquoted(key)] = _unquoted(stack.pop())
    return attributes


def _unquoted(token: str) -> str:
    return re.sub(r'\\(["\\])|\\\r?\n', r"\1", token[1:-1]) if token[0] == '"' else token


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def dot_text(graph: Graph) -> str:
    lines = [_quoted(node) for node in graph.nodes]
    lines += [f"{_quoted(a)} -> {_quoted(b)}" for a, b in graph.edges]
    lines += [f"{_quoted(a)} -> {_quoted(b)} [dir=none]" for a, b in graph.undirected]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def dagitty_text(graph: Graph) -> str:
    lines = [_quoted(node) for node in graph.nodes]
    lines += [f"{_quoted(a)} -> {_quoted(b)}" for a, b in graph.edges]
    lines += [f"{_quoted(a)} -- {_quoted(b)}" for a, b in graph.undirected]
    return "\n".join(["pdag {" if graph.undirected else "dag {", *lines, "}\n"])
