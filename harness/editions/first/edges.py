"""Read a list of edges: arrows, sentences, tuples, table rows or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from harness.editions.first.vocabulary import MASK, Vocabulary, says_none, vocabulary
from harness.graph import Edge

_ARROW = re.compile(
    r"(<[-=]{1,3}>|[↔⇔⟷]|<[-=]{1,3}|[←⟵⇐]|\\leftarrow"
    r"|[-=–—]{1,3} ?(?:>|&gt;)|[→⟶⇒➔➜➡⟹]|\\(?:long)?rightarrow|\\to\b)",
    re.IGNORECASE,
)
_VERB = re.compile(
    r"(?<!not)(?<!never) (?:directly )?(is (?:directly )?(?:caused|affected|influenced) by"
    r"|causes|affects|influences|leads to) ",
    re.IGNORECASE,
)
_BACKWARD = re.compile(r"^(?:<|[←⟵⇐↔⇔⟷]|\\left|is )", re.IGNORECASE)
_BOTH_WAYS = re.compile(r"<.*>|[↔⇔⟷]")
_LIST = rf"{MASK}(?:\s*(?:,\s*and|[,&+]|and)\s*{MASK})*"
_REMARK = re.compile(r"\s*(?:[:;#]|\. |\s[-–—]\s|\b(?:because|since|via|through)\b).*")
_LABELLED = re.compile(
    r"\b(?:cause|source|from)\s*:\s*([^,;:\n]+?)[,;|\s-]*\b(?:effect|target|to)\s*:\s*([^,;}\n]+)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(?:cause|effect)\s*:", re.IGNORECASE)
_TUPLE = re.compile(r"[(\[]([^,()\[\]]+),([^,()\[\]]+)[)\]]")
_ROW = re.compile(rf"^\|?(?:\s*\d+\s*\|)?([^|]+)\|([^|]+)|^({MASK})\s*,\s*({MASK})$")
_KEYS = (("cause", "effect"), ("source", "target"), ("from", "to"), ("parent", "child"))
_LONGEST_UNKNOWN_NAME = 60


def read_edges(text: str, variables: Sequence[str]) -> list[Edge] | None:
    """The edges in the order written, with repeats, self-loops and unknown names.

    A reply with no edge between two known variables is unreadable, unless it says "none".
    """
    words = vocabulary(variables)
    edges = list(written_edges(text, words))
    if any(cause in words.names and effect in words.names for cause, effect in edges):
        return edges
    return [] if not edges and says_none(text) else None


def written_edges(text: str, words: Vocabulary) -> Iterator[Edge]:
    lines = words.lines(_json_as_arrows(text) or text)
    if not any(_ARROW.search(line) for line in lines):
        lines = _LABELLED.sub(r"\n\1 -> \2\n", "\n".join(lines)).splitlines()
    # Where a reply has arrows, its sentences are comments on them.
    arrows = any(_ARROW.search(line) for line in lines)
    for line in lines:
        if arrows or _VERB.search(line):
            edges = _chains(line, _ARROW if arrows else _VERB, words)
        else:
            edges = _pairs(line, words)
        yield from (edge for edge in edges if not _is_heading(edge, words))


def _chains(line: str, link: re.Pattern[str], words: Vocabulary) -> Iterator[Edge]:
    line = re.sub(r"\([^()]*\)", lambda m: m[0] if link.search(m[0]) else " ", line)
    for clause in re.split(r";|\)\s*,?\s*\(", _LABEL.sub("", line)):
        parts = [part.strip(" \t.,|()[]{}") for part in link.split(clause)]
        for at in range(1, len(parts), 2):
            before = _before(parts[at - 1], words, shared=at > 1)
            after = _after(parts[at + 1], words, shared=at + 2 < len(parts))
            backward, both = _BACKWARD.search(parts[at]), _BOTH_WAYS.search(parts[at])
            for left, right in ((left, right) for left in before for right in after):
                if both or not backward:
                    yield left, right
                if backward:
                    yield right, left


def _before(text: str, words: Vocabulary, shared: bool) -> list[str]:
    """The names on an arrow's left. `shared` text also stands on another arrow's right."""
    if adjacent := re.search(rf"{_LIST}$", text):
        return words.found(adjacent[0])[-1 if shared else 0 :]
    return words.found(text)[:1] or _unknown(text.rpartition(":")[2])


def _after(text: str, words: Vocabulary, shared: bool) -> list[str]:
    if adjacent := re.match(_LIST, text):
        names = words.found(adjacent[0])
        # In "A -> B, C -> D", C starts the next edge.
        return names[:-1] if shared and len(names) > 1 and adjacent[0] == text else names
    text = _REMARK.sub("", text)
    return words.found(text)[:1] or _unknown(text)


def _pairs(line: str, words: Vocabulary) -> Iterator[Edge]:
    pairs = _TUPLE.findall(line)
    if not pairs and (row := _ROW.match(line)):
        pairs = [(row[1] or row[3], row[2] or row[4])]
    for left, right in pairs:
        if words.found(left + right):
            causes, effects = (words.found(side) or _unknown(side) for side in (left, right))
            yield from ((cause, effect) for cause in causes for effect in effects)


def _unknown(text: str) -> list[str]:
    name = " ".join(text.split())[:_LONGEST_UNKNOWN_NAME].strip(" .,")
    return [name] if re.search(r"\w", name) and name.casefold() != "none" else []


def _is_heading(edge: Edge, words: Vocabulary) -> bool:
    cause, effect = edge
    return cause not in words.names and (cause[-5:].lower(), effect[:6].lower()) == _KEYS[0]


def _json_as_arrows(text: str) -> str:
    # Only JSON that opens a line: a bracket inside a line is a remark.
    if start := re.search(r"^\s*(?=[\[{])", text, re.MULTILINE):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text, start.end())
            if not re.search(r"[\[{]", text[end:]):
                return "\n".join(_json_lines(value))
    return ""


def _json_lines(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] if _ARROW.search(value) else []
    elif isinstance(value, list):
        if len(value) == 2 and all(isinstance(v, str) and not _ARROW.search(v) for v in value):
            yield " -> ".join(value)
        else:
            for item in value:
                yield from _json_lines(item)
    elif isinstance(value, dict):
        fields = {key.lower(): item for key, item in value.items()}
        for cause, effect in _KEYS:
            if cause in fields and effect in fields:
                yield f"{fields[cause]} -> {fields[effect]}"
                return
        for key, item in value.items():
            if key.lower() in ("nodes", "variables"):
                continue
            if isinstance(item, list) and all(
                isinstance(name, str) and not _ARROW.search(name) for name in item
            ):
                yield from (f"{key} -> {name}" for name in item)
            else:
                yield from _json_lines(item)
