"""Decide whether a column holds numbers or text."""

from __future__ import annotations

import numbers

import numpy as np
import pandas as pd

from harness.data.names import tidy
from harness.data.tables.numerals import MISSING, MISSING_NUMBER, decimal_mark, parse_number

_CELLS_SAMPLED = 2_000


def typed_column(
    column: pd.Series,
    name: str,
    notes: list[str],
    point: str | None = None,
    *,
    na_is_label: bool = False,
) -> pd.Series:
    """`column` as numbers if all of its cells are numbers or missing, and else as tidy text.

    `point` is the decimal mark to assume when the column itself does not show which it uses.
    """
    if column.dtype.kind in "biufmM":
        return column
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:  # Lists and the like.
        codes, distinct = pd.factorize(column.astype(str))
    cells = [cell if _is_real(cell) else tidy(cell) for cell in distinct.tolist()]
    written = [c for c in cells if isinstance(c, str) and c.lower() not in MISSING_NUMBER]
    shown = decimal_mark(written[:_CELLS_SAMPLED])
    mark = shown or point or "."
    parsed = {}
    for cell in written:
        parsed[cell] = parse_number(cell, mark)
        if parsed[cell] is None:
            texts = [
                None
                if str(c).lower() in MISSING and not (na_is_label and c == "NA")
                else _as_text(c)
                for c in cells
            ]
            return pd.Series(np.array([*texts, None], dtype=object)[codes], index=column.index)
    doubtful = None if shown else next((c for c in written if "," in c or "." in c), None)
    if doubtful and parse_number(doubtful, ".") != parse_number(doubtful, ","):
        notes.append(f"In {name}, {doubtful!r} was read as {parsed[doubtful]:.12g}.")
    values = [parsed.get(cell, np.nan) if isinstance(cell, str) else cell for cell in cells]
    return pd.Series(np.array([*values, np.nan], dtype=float)[codes], index=column.index)


def _is_real(cell: object) -> bool:
    return isinstance(cell, numbers.Real) and not isinstance(cell, bool)


def _as_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
