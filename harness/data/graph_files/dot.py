"""DOT, and dagitty's dialect of it. One parser reads both, as no library reads the second."""

from __future__ import annotations

import html
import re

from harness.data.graph_files.declarations import Statements, arrow_between, arrow_of, is_latent
from harness.data.tables.numerals import parse_number
from harness.graph import Graph

_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | \#[^\n]* | /\*.*?\*/
    | (?P<token> "(?:\\.|[^"\\])*" | <-[>@]? | @-[>@]? | --?@ | -> | --
    | <(?:[^<>]|<[^<>]*>)*> | [{}\[\];,=:]
    | -?[^\s{}\[\];,=:"<>@-]+ )""",
    re.VERBOSE | re.DOTALL,
)
_ENDS_DRAWN = {"forward": (False, True), "back": (True, False), "both": (True, True)}
OPENING = re.compile(
    r"""(?:\s|//[^\n]*\n|\#[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*+(strict\s+)?
    (digraph|graph|dag|pdag|mag|pag)\b\s*("[^"]*"|\w+)?\s*\{""",
    re.VERBOSE | re.IGNORECASE,
)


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
    parser = _Parser(tokens[::-1], is_dot=opening[2].lower().endswith("graph"))
    try:
        parser.block({})
    except (IndexError, RecursionError):
        raise ValueError("a brace or bracket is not closed") from None
    if set(parser.stack) - {";"}:
        raise ValueError("there is more after its closing brace")
    return parser.found


class _Parser:
    def __init__(self, stack: list[str], *, is_dot: bool) -> None:
        self.stack, self.is_dot, self.found = stack, is_dot, Statements()

    def block(self, edge_defaults: dict[str, str]) -> list[str]:
        """Read statements up to the closing brace, and return the nodes that they name."""
        members: list[str] = []
        stack = self.stack
        while stack[-1] != "}":
            if stack[-1] in (";", ","):
                stack.pop()
            elif stack[-2] == "=":
                del stack[-3:]
            elif stack[-1].lower() in ("graph", "node", "edge") and stack[-2] == "[":
                kind, attributes = stack.pop().lower(), self._attributes()
                edge_defaults = edge_defaults | attributes if kind == "edge" else edge_defaults
            else:
                members += self._statement(edge_defaults)
        stack.pop()
        return members

    def _statement(self, edge_defaults: dict[str, str]) -> list[str]:
        ends, arrows = [self._end(edge_defaults)], []
        while arrow := arrow_of(self.stack[-1]):
            self.stack.pop()
            arrows.append(arrow)
            ends.append(self._end(edge_defaults))
        attributes = self._attributes()
        label = attributes.get("label", attributes.get("name", "\\N"))  # igraph gives a name.
        if not arrows and label != "\\N":
            self.found.labels.update(dict.fromkeys(ends[0], _plain_label(label)))
        if not arrows and is_latent(attributes):
            self.found.hidden.update(ends[0])
        attributes = edge_defaults | attributes
        if arrows and parse_number(attributes.get("weight", "")) == 0:
            self.found.warnings.append(
                f"The edge from {', '.join(ends[0])} with weight 0 was kept, since Graphviz draws "
                "it. If it is no edge, remove it."
            )
        for left, arrow, right in zip(ends, arrows, ends[1:], strict=False):
            if "invis" not in attributes.get("style", ""):
                self.found.links += [(a, _drawn(arrow, attributes), b) for a in left for b in right]
        return [node for end in ends for node in end]

    def _end(self, edge_defaults: dict[str, str]) -> list[str]:
        stack = self.stack
        token = stack.pop()
        if token.lower() == "subgraph":
            while (token := stack.pop()) != "{":
                pass
        if token == "{":
            return self.block(edge_defaults)
        names = [self._node(token)]
        # To Graphviz, `a, b -> c` is two edges.
        while self.is_dot and stack[-1] == "," and stack[-2] not in ("}", "{", ";"):
            stack.pop()
            names.append(self._node(stack.pop()))
        names = [name for name in names if name not in ("\\n", "")]  # pydot adds a stray "\n".
        self.found.labels |= {name: name for name in names if name not in self.found.labels}
        return names

    def _node(self, token: str) -> str:
        if arrow_of(token) or token in "}[];,=:":
            raise ValueError(f"{token!r} stands where a name should")
        while self.stack[-1] == ":":  # A port says only where on the node to draw the edge.
            del self.stack[-2:]
        return _unquoted(token)

    def _attributes(self) -> dict[str, str]:
        attributes, stack = {}, self.stack
        while stack[-1] == "[":
            while (key := stack.pop()) != "]":
                attributes[_unquoted(key)] = "true"  # dagitty's `latent` has no value.
                if stack[-1] == "=":
                    stack.pop()
                    attributes[_unquoted(key)] = _unquoted(stack.pop())
        return attributes


def _drawn(arrow: str, attributes: dict[str, str]) -> str:
    """The arrow that Graphviz draws: `dir` says which ends get a mark, and each has a shape."""
    if arrow not in ("->", "--"):
        return arrow
    direction = attributes.get("dir", "forward" if arrow == "->" else "none").lower()
    marks = []
    for key, drawn in zip(
        ("arrowtail", "arrowhead"), _ENDS_DRAWN.get(direction, (False, False)), strict=True
    ):
        shape = attributes.get(key, "normal").lower() if drawn else "none"
        marks.append({"none": "", "odot": "o"}.get(shape, ">"))
    return arrow_between(*marks)


def _plain_label(label: str) -> str:
    if label.startswith("<") and label.endswith(">"):
        return html.unescape(re.sub("<[^<>]*>", " ", label[1:-1]))
    return re.sub(r"\\[nlr]", " ", label)


def _unquoted(token: str) -> str:
    return re.sub(r'\\(["\\])|\\\r?\n', r"\1", token[1:-1]) if token[0] == '"' else token


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def dot_text(graph: Graph) -> str:
    lines = [_quoted(node) for node in graph.nodes]
    lines += [f"{_quoted(a)} -> {_quoted(b)}" for a, b in graph.edges]
    lines += [f"{_quoted(a)} -> {_quoted(b)} [dir=none]" for a, b in graph.undirected]
    lines += [f"{_quoted(a)} -> {_quoted(b)} [dir=both]" for a, b in graph.bidirected]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def dagitty_text(graph: Graph) -> str:
    lines = [_quoted(node) for node in graph.nodes]
    for arrow, edges in (("->", graph.edges), ("--", graph.undirected), ("<->", graph.bidirected)):
        lines += [f"{_quoted(a)} {arrow} {_quoted(b)}" for a, b in edges]
    return "\n".join(["pdag {" if graph.undirected else "dag {", *lines, "}\n"])
