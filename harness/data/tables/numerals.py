"""Numbers as people write them: 1.5, 1,5, 1 234,5, 12%, $30, (4)."""

from __future__ import annotations

import re
from collections.abc import Iterable

MISSING = frozenset(
    {"", "na", "n/a", "nan", "<na>", "null", "?", "-", "--", "–", "—", ".", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
MISSING_NUMBER = MISSING | {"none", "missing", "unknown", "n.a.", "nd", ".."}
"""Among words, these could be categories."""

_DECORATION = re.compile(r"[$€£¥₹%'’]|(?<!\d) | (?!\d{3}(?!\d))|(?<=\d) (?=\d{3})")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_PATTERNS = {
    point: re.compile(
        rf"[+-]?(((\d+|[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}})(\{point}\d*)?"
        rf"|\{point}\d+)(e[+-]?\d+)?|inf|infinity)"
    )
    for point, group in (".,", ",.")
}


def parse_number(text: str, point: str = ".") -> float | None:
    """The number in a tidied cell whose decimal mark is `point`, if it holds one."""
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    text = _DECORATION.sub("", text.lower().replace("−", "-").replace("∞", "inf"))
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if not _PATTERNS[point].fullmatch(text):
        return None
    return float(text.replace("," if point == "." else ".", "").replace(",", "."))


def is_number(text: str) -> bool:
    return any(parse_number(text, point) is not None for point in ".,")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of the telling cells use. `1,234` tells nothing; `1,5` does."""
    votes = 0
    for cell in cells:
        if "." in cell or "," in cell:
            votes += (parse_number(cell, ".") is None) - (parse_number(cell, ",") is None)
    return "," if votes > 0 else "." if votes < 0 else None
