"""CSV that a spreadsheet opens as text, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# Quotes that are already there get one more, so that `unguarded` restores every name.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?")


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """The rows, header included, as CSV. None is an empty cell; numbers stay numbers."""
    lines = []
    for row in rows:
        line = io.StringIO()
        # With the default line ending, the writer quotes both kinds of line break.
        csv.writer(line).writerow(map(_guarded, row))
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)


def unguarded(cell: str) -> str:
    """A cell without the quote that `csv_text` put before it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
