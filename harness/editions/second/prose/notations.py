"""Rewrite JSON, tables and diagrams as the plain lines that they stand for.

A key becomes a heading, and a further column or an edge's label a remark, so that the same rules
judge them. What has no certain meaning gets the remark "?".
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from harness.chat.found_answer import Span

RawLine = tuple[str, Span]
IsName = Callable[[str], bool]

_ENDS = (("cause", "effect"), ("source", "target"), ("from", "to"), ("parent", "child"))
_COMMENTARY = re.compile(r"reason|expla|rationale|justif|thought|think|note|comment|descr", re.I)
_CAUSES = re.compile(r"(?:direct |its )?(?:causes?|parents?|source|from|\w* ?caused by)\b", re.I)
_EFFECTS = re.compile(
    r"(?:direct |its )?(?:effects?|child(?:ren)?|target|to)(?: variables?| nodes?)?$"
    r"|directly causes|(?:directly )?(?:affects|influences)",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(?:variable|node|name)s?$", re.IGNORECASE)
_DIAGRAM = re.compile(r"\s*(?:(?:graph|flowchart) (?:TD|TB|LR|RL|BT)\b|(?:strict )?digraph\b)")
_NODE = re.compile(
    r'(\w+)\s*\[[^\]]*?label\s*=\s*"([^"]*)"[^\]]*\]'
    r'|(\w+)[\[({]+(?:"([^"]*)"|([^\])}"]*))[\])}]+'
)
_EDGE_LABEL = re.compile(r"(?<=>)\s*\|([^|]*)\||--\s+([^>]+?)\s+(?=-->)|\[([^\]]*=[^\]]*)\]")


def plain_lines(text: str, part: Span, is_name: IsName) -> Iterator[RawLine]:
    """The lines of a part of the reply, each with the span that it came from."""
    found = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)").finditer(text, *part)
    lines = [(match[1], match.span(1)) for match in found]
    at = 0
    while at < len(lines):
        count, rewritten = (
            _json(text[: part[1]], lines, at, is_name)
            or _diagram(lines, at)
            or _table(lines, at, is_name)
            or (1, [lines[at]])
        )
        yield from rewritten
        at += count


def _json(
    text: str, lines: Sequence[RawLine], at: int, is_name: IsName
) -> tuple[int, list[RawLine]] | None:
    line, (start, _) = lines[at]
    if not line.lstrip().startswith(("[", "{")):
        return None
    start += len(line) - len(line.lstrip())
    try:
        value, end = json.JSONDecoder().raw_decode(text, start)
        rewritten = [(each, (start, end)) for each in _json_lines(value, "", is_name)]
    except (ValueError, RecursionError):
        return None
    if text[end:].partition("\n")[0].strip(" \t\r,.`"):
        return None
    return sum(span[0] < end for _, span in lines[at:]), rewritten


def _json_lines(value: Any, path: str, is_name: IsName) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _json_object(value, path, is_name)
    elif not isinstance(value, list):
        yield f"- {value}"
    elif value and all(isinstance(each, str) and is_name(each) for each in value):
        yield f"- [{', '.join(value)}]"
    elif len(value) == 2 and all(isinstance(each, str) for each in value):
        yield from [f"- [{', '.join(value)}]"] if any(map(is_name, value)) else _bullets(value)
    else:
        for each in value or ["none"]:
            yield from _json_lines(each, path, is_name)


def _bullets(values: Sequence[str]) -> list[str]:
    return [f"- {value}" for value in values]


def _json_object(value: dict[str, Any], path: str, is_name: IsName) -> Iterator[str]:
    fields = {key.lower(): each for key, each in value.items()}
    for cause, effect in _ENDS:
        if cause in fields and effect in fields:
            ends = f"{_listed(fields.pop(cause))} -> {_listed(fields.pop(effect))}"
            yield f"- {ends}{_remarks([_field_remark(*field) for field in fields.items()])}"
            return
    lists = sum(isinstance(each, list) for each in value.values())
    for key, each in value.items():
        if is_name(key) and isinstance(each, list):
            yield f"- {key} {'<-' if _CAUSES.search(path) else '->'} {_listed(each)}"
        elif is_name(key):
            yield f"- {key}: {'?' if isinstance(each, dict) else each}"
        elif not _COMMENTARY.search(key) and not (key in ("nodes", "variables") and lists > 1):
            heading = f"{path} {re.sub(r'(?<=[a-z])(?=[A-Z])|_', ' ', key)}".strip()
            yield f"{heading}:"
            yield from _json_lines(each, heading, is_name)


def _field_remark(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return key if value else "no" if re.match("keep|include|direct|valid|exists", key) else "?"
    return "" if _COMMENTARY.search(key) or key == "id" else str(value)


def _listed(value: Any) -> str:
    return (", ".join(map(str, value)) if isinstance(value, list) else str(value)) or "none"


def _remarks(remarks: Sequence[str]) -> str:
    return "".join(f" ({re.sub(r'[][()]', ' ', each)})" for each in remarks if each.strip())


def _diagram(lines: Sequence[RawLine], at: int) -> tuple[int, list[RawLine]] | None:
    """Mermaid or DOT, up to the end of its code block."""
    if not _DIAGRAM.match(lines[at][0]):
        return None
    statements: list[RawLine] = []
    count = 0
    for line, span in lines[at:]:
        if line.lstrip().startswith("```") or (count > 1 and re.match(r"\w+,? \w+|.*:$", line)):
            break
        count += 1
        code = re.sub(
            rf"(?:%%|//).*|^{_DIAGRAM.pattern}(?:[^{{]*\{{)?|\}}\s*$(?<![^\s;]\}})", "", line
        )
        statements += [(each.strip(), span) for each in code.split(";")]
        if line.strip() == "}":
            break
    labels = {
        node[1] or node[3]: node[2] or node[4] or node[5] or ""
        for code, _ in statements
        for node in _NODE.finditer(code)
        if node[3] or "->" not in code
    }
    rewritten = []
    for code, span in statements:
        if re.search(r"--|->|==", code):
            remarks = [_drawn_remark(match) for match in _EDGE_LABEL.finditer(code)]
            bare = _NODE.sub(lambda node: node[1] or node[3], _EDGE_LABEL.sub("", code))
            named = re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), bare)
            rewritten.append((f"- {named}{_remarks(remarks)}", span))
    return count, rewritten


def _drawn_remark(match: re.Match[str]) -> str:
    if match[3] is None:
        return match[1] or match[2] or ""
    if re.search(r"dir\s*=|arrow|dashed|dotted|invis", match[3]):
        return "?"
    return " ".join(re.findall(r'label\s*=\s*"([^"]*)"', match[3]))


def _table(lines: Sequence[RawLine], at: int, is_name: IsName) -> tuple[int, list[RawLine]] | None:
    mark = (
        "," if re.fullmatch(r"\W*(?:cause|source|from)\W*,[\w ,\"]+", lines[at][0], re.I) else "|"
    )
    rows: list[tuple[list[str], Span]] = []
    for line, span in lines[at:]:
        if mark not in line or (mark == "|" and not rows and is_name(line)):
            break
        rows.append(([cell.strip(' *`"') for cell in line.strip().strip("|").split(mark)], span))
    count = len(rows)
    rows = [row for row in rows if not re.fullmatch(r"[-:\s]*", "".join(row[0]))]
    if not rows or (count == 1 and not lines[at][0].lstrip().startswith("|")):
        return None
    has_header = count > len(rows) or not any(map(is_name, rows[0][0]))
    header = rows.pop(0)[0] if has_header else ["cause", "effect"]
    return count, [(f"- {_row(header, cells)}", span) for cells, span in rows]


def _row(header: Sequence[str], cells: Sequence[str]) -> str:
    def column(pattern: re.Pattern[str]) -> int | None:
        return next(
            (i for i, title in enumerate(header[: len(cells)]) if pattern.match(title)), None
        )

    cause, effect, subject = column(_CAUSES), column(_EFFECTS), column(_SUBJECT)
    # Beside "Variable", a bare "Causes" may be a noun or a verb.
    either_way = effect is None and cause is not None and header[cause].lower() == "causes"
    cause, effect = (subject if end is None else end for end in (cause, effect))
    rest = [cell for index, cell in enumerate(cells) if index or not re.fullmatch(r"\d+\.?", cell)]
    if cause is None or effect is None or cause == effect:
        inverted = re.search(r"indirect|remov|reject|exclu|\bnot\b", " ".join(header), re.I)
        return "".join(rest[:1]) + _remarks([*rest[1:], "?" * bool(inverted)])
    ends = [cells[end] if re.search(r"\w", cells[end]) else "none" for end in (cause, effect)]
    others = [cell for cell in rest if cell not in (cells[cause], cells[effect])]
    return " -> ".join(ends) + _remarks([*others, "?" * either_way])
