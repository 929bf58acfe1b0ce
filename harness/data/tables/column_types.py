"""Decide whether a column holds numbers or text, and what its decimal mark is."""

from __future__ import annotations

import numbers
import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from harness.data.names import tidy
from harness.data.tables.numerals import (
    MISSING,
    MISSING_NUMBER,
    amount_unit,
    decimal_mark,
    is_money_or_percent,
    is_number,
    parse_number,
    split_unit,
)
from harness.errors import InputError

_CELLS_SAMPLED = 2_000
_OTHER_MARK = {".": ",", ",": "."}
_CODE = re.compile(r"(?!YES$|NO$)[A-Z]{2,4}")


class DoubtfulNumber(InputError):
    """Nothing shows whether 1.234 has a decimal mark. `likelier` is the mark to bet on."""

    def __init__(self, message: str, likelier: str = ".") -> None:
        super().__init__(message)
        self.likelier = likelier


def typed_column(
    column: pd.Series,
    name: str,
    notes: list[str],
    point: str | None = None,
    *,
    stated: bool = False,
    separator: str | None = None,
    na_is_label: bool = False,
) -> pd.Series:
    """`column` as numbers if all of its cells are numbers or missing, and else as tidy text.

    `point` is the decimal mark that the user `stated`, or that the rest of the file shows.
    `separator` is that of a delimited file. In text, `NA` is missing unless `na_is_label` or the
    other labels are codes like it, such as EU and AS.
    """
    if column.dtype.kind in "biufmM":
        return column
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:  # Lists and the like.
        codes, distinct = pd.factorize(column.astype(str))
    cells = [float(cell) if _is_real(cell) else tidy(cell) for cell in distinct.tolist()]
    written = [c for c in cells if isinstance(c, str) and c.lower() not in MISSING_NUMBER]
    numerals = _numerals(written, [c for c in cells if isinstance(c, float)], name, notes)
    if numerals is None:
        texts = _texts(cells, na_is_label)
        return pd.Series(np.array([*texts, None], dtype=object)[codes], index=column.index)
    mark = point if point and stated else _column_mark(numerals, name, notes, point, separator)
    parsed = {cell: parse_number(numeral, mark) for cell, numeral in numerals.items()}
    for count, cell in enumerate([cell for cell, value in parsed.items() if value is None]):
        parsed[cell] = parse_number(numerals[cell], _OTHER_MARK[mark])
        if not count:
            notes.append(f"In {name}, decimal marks differ: {cell!r} was read as {parsed[cell]:g}.")
    values = [parsed.get(cell, np.nan) if isinstance(cell, str) else cell for cell in cells]
    return pd.Series(np.array([*values, np.nan], dtype=float)[codes], index=column.index)


def _numerals(
    written: Sequence[str], reals: Sequence[float], name: str, notes: list[str]
) -> dict[str, str] | None:
    """Each cell without its unit, or None unless all are numbers of one unit."""
    numerals, units = {}, set()
    bare = [str(real) for real in reals]
    for cell in written:
        numerals[cell], unit = split_unit(cell) or ("", "")
        if not is_number(numerals[cell]):
            return None
        units.add(unit if len(unit) < 4 else unit.removesuffix("s"))
        bare += [] if unit else [numerals[cell]]
    if len(units - {""}) > 1:
        return None
    unit = max(units, default="")
    if unit == "%" and any(0 < abs(parse_number(each.replace(",", ".")) or 0) < 1 for each in bare):
        return None  # 0.5 might be 50% or half of one.
    if unit and not is_money_or_percent(unit):
        if bare or len(written) <= 10:
            return None  # `30k` beside 45000 is not 30, and `36 months` may be a group's name.
        notes.append(f"In {name}, the unit after each number, as in {written[0]!r}, was dropped.")
    return numerals


def _column_mark(
    numerals: dict[str, str], name: str, notes: list[str], point: str | None, separator: str | None
) -> str:
    marked = {cell: numeral for cell, numeral in numerals.items() if re.search("[.,]", numeral)}
    listed = list(marked.values())
    shown = decimal_mark(listed[:_CELLS_SAMPLED]) or decimal_mark(listed)
    # A tie among telling cells, as of 1.5 and 2,5, leaves each to be read by its own mark.
    if shown or not listed or any(decimal_mark([each]) for each in listed):
        return shown or "."
    # Every mark is followed by three digits, so it may be a decimal mark or may group thousands.
    cell, numeral = next(iter(marked.items()))
    mark = "." if "." in numeral else ","
    sizes = [abs(parse_number(each, mark) or 0) for each in listed]
    wholes = [abs(parse_number(n) or 0) for c, n in numerals.items() if c not in marked]
    gap = max(100, 5 * min(sizes)) <= max(wholes, default=0) < 1000
    # What writes 721 for 721.000 would not write 1.110, nor three decimals every time.
    grouped = gap and (len(listed) >= 20 or any(each.endswith("0") for each in listed))
    if grouped:
        chosen = None if point == mark else _OTHER_MARK[mark]
    elif point or amount_unit(cell) in ("usd", "gbp"):
        chosen = point or "."
    elif amount_unit(cell) not in (None, "", "%") and (mark, separator) != (",", ";"):
        chosen = _OTHER_MARK[mark]  # Money seldom has three decimals.
    elif separator in (None, ","):
        chosen = "."
    else:
        chosen = mark if (mark == ",") == (separator == ";") else None
    if chosen is None:
        readings = [f"{parse_number(numeral, each):.12g}" for each in ".,"]
        raise DoubtfulNumber(
            f"In the column {name!r}, {cell!r} could be {' or '.join(readings)}; give "
            '`decimal="point"` for the first, or `decimal="comma"` for the second.',
            likelier=point or _OTHER_MARK[mark],
        )
    if gap or chosen != mark or not (point or separator == ","):
        other = "comma" if chosen == "." else "point"
        notes.append(
            f"In {name}, {cell!r} was read as {parse_number(numeral, chosen):.12g}. If that is "
            f'wrong, give `decimal="{other}"`.'
        )
    return chosen


def _texts(cells: Sequence[str | float], na_is_label: bool) -> list[str | None]:
    texts = [f"{cell:.15g}" if isinstance(cell, float) else cell for cell in cells]
    labels = [text for text in texts if text.lower() not in MISSING]
    keeps_na = na_is_label or (len(labels) > 1 and all(map(_CODE.fullmatch, labels)))
    return [None if t.lower() in MISSING and not (keeps_na and t == "NA") else t for t in texts]


def _is_real(cell: object) -> bool:
    return isinstance(cell, numbers.Real | Decimal) and not isinstance(cell, bool)
