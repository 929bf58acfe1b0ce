"""Graphs as lines of text: arrows as people and Tetrad write them, and bnlearn's model strings."""

from __future__ import annotations

import re

from harness.data.graph_files.declarations import Statements, arrow_of

TETRAD = re.compile(r"(?mi)^Graph Nodes:\s*^(.*)$")
MODEL_STRING = re.compile(r'(?:\[1\] )?"?(?:\s*\[[^\[\]"]+\])+"?')
# A circle or a plain line needs spaces around it, or `ratio->x` would be `rati o-> x`.
_ARROW = re.compile(r"(\s(?:[<o]?-+[>o]|[<o]-+|--+)\s|<-+>?|-+>|=>|[→⟶←↔])")
_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")


def has_arrows(text: str) -> bool:
    """Whether the first lines draw arrows between names, and not in a cell of their own."""
    drawn = (_ARROW.split(line) for line in text.split("\n", 50)[:50] if not line.startswith("#"))
    parts = next((each for each in drawn if len(each) > 1), None)
    return bool(
        parts
        and re.search(r"[^,;\t|\s] *$", parts[0].removesuffix("o").removesuffix('"'))
        and re.match(r' *"?[^,;\t|\s"]', parts[2])
    )


def arrow_lines(text: str) -> Statements:
    """Lines such as `a -> b`, `a -> b <- c` and `a -> b, b -> c`."""
    found = Statements()
    for line in text.split("\n"):
        line = _BULLET.sub("", line).strip().rstrip(",;")
        pieces = re.split("[,;]", line)
        for chain in pieces if all(map(_ARROW.search, pieces)) else [line]:
            if not chain or chain.startswith("#") or chain.endswith(":"):
                continue
            parts = [part.strip().strip('"') for part in _ARROW.split(chain)]
            if not all(parts):
                raise ValueError(f"an arrow in {line!r} has no name at one end")
            found.add(parts[0], None, parts[0])
            for a, symbol, b in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                found.add(a, arrow_of(symbol), b)
    return found


def tetrad(text: str) -> Statements:
    """Tetrad's text, which causal-learn also prints. A node in brackets is latent."""
    declared = TETRAD.search(text)
    listed = declared[1] if declared else ""
    found = Statements()
    for name in filter(None, map(str.strip, listed.split(";" if ";" in listed else ","))):
        latent = re.fullmatch(r"\((.*)\)", name)
        name = latent[1] if latent else name
        found.labels[name] = name
        found.hidden |= {name} if latent else set()
    edges = re.search(r"(?msi)^Graph Edges:(.*?)(?=^[^\d\n][^\n]*:\s*$|\Z)", text)
    for line in filter(str.strip, edges[1].split("\n") if edges else ()):
        a, symbol, rest = [*map(str.strip, _ARROW.split(_BULLET.sub("", line), 1)), "", ""][:3]
        while rest and rest not in found.labels:  # Tags follow, such as `dd nl`.
            rest = rest.rpartition(" ")[0]
        if a not in found.labels or not rest:
            raise ValueError(f"{line.strip()!r} is no edge between two of its nodes")
        found.add(a, arrow_of(symbol), rest)
    return found


def model_string(text: str) -> Statements:
    """Such as `[a][b|a][c|a:b]`."""
    found = Statements()
    for family in re.findall(r"\[([^\[\]]+)\]", text.removeprefix("[1] ")):
        name, _, parents = map(str.strip, family.partition("|"))
        found.add(name, None, name)
        for parent in filter(None, parents.split(":")):
            found.add(parent.strip(), "->", name)
    return found
