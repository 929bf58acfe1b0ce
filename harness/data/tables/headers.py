"""Find the table in a file: its separator, and its header among title and empty rows."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, islice, pairwise
from typing import TYPE_CHECKING

from harness.data.names import folded, tidy
from harness.data.tables.limits import check_size
from harness.data.tables.numerals import MISSING_NUMBER, amount_unit, is_number
from harness.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 50_000
_MOST_UNIT_ROWS = 2
_YEAR = re.compile(r"(19|20)\d\d")
Rows = list[list[str]]


def split_rows(text: str, separator: str, limit: int | None = None) -> Rows:
    if separator == " ":
        text = re.sub(r"(?m)^ +| +(?=\r?$)", "", text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return [[tidy(cell) for cell in row] for row in islice(reader, limit)]


def find_separator(text: str) -> str:
    """The one that a first line such as `sep=;` declares, or else the one that CleverCSV finds."""
    if declared := re.match(r'"?sep=([^\r\n"])"?\s', text):
        return declared[1]
    lines = text[:_SAMPLE_CHARACTERS].replace("\0", "").splitlines()[:SAMPLE_ROWS]
    lines = [re.sub(" +", " ", line.strip(" ")) for line in lines if line.strip()]
    sample = "\n".join(lines)
    # In `size, m;mass, kg` over `1,5;62,5`, commas split every line evenly too.
    sure = [separator for separator in ";\t" if lines and all(separator in line for line in lines)]
    present = sure or [separator for separator in ",;\t| " if separator in sample]
    if len(present) < 2:
        return present[0] if present else ","
    try:
        import clevercsv  # Slow to import.
    except ImportError:
        return _evenest_separator(sample, present)
    dialect = clevercsv.Detector().detect(sample, delimiters=present, method="consistency")
    return (dialect and dialect.delimiter) or present[0]


def _evenest_separator(sample: str, candidates: list[str]) -> str:
    """For a Python without CleverCSV. `csv.Sniffer` is misled by titles and by prose."""

    def even_rows(separator: str) -> int:
        widths = Counter(len(row) for row in split_rows(sample, separator) if len(row) > 1)
        return max(widths.values(), default=0)

    counts = {separator: even_rows(separator) for separator in candidates}
    enough = 0.75 * max(counts.values())
    best = [separator for separator in candidates if counts[separator] >= enough]
    first, *others = [separator for separator in best if separator != " "] or best
    if others:
        raise InputError(
            f"Both {first!r} and {others[0]!r} split the file's rows evenly; name the separator "
            "in a first line such as sep=; or run `pip install clevercsv`."
        )
    return first


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The first row that is about as full as the rows of data."""
    filled = [sum(map(bool, row)) for row in rows]
    sizes = sorted(size for size in filled if size)
    if not sizes or sizes[-1] < 2:
        return None
    usual = max(sizes[len(sizes) // 2], 2)
    for index, row in enumerate(rows):
        if filled[index] < 2 or (row[0].startswith("# ") and len(row) != len(rows[-1])):
            continue
        following = next((later for later in rows[index + 1 :] if any(later)), ())
        # A header can lack a few names; a title that fills a few cells has the header below it.
        if filled[index] >= usual or (
            2 * filled[index] >= usual and any(map(is_number, following))
        ):
            return index
    return None


def names_and_start(
    rows: Rows, source: str, given: Sequence[str] | None, notes: list[str]
) -> tuple[list[str], int]:
    """The columns' names, `given` or found in the first `rows`, and the row where data start."""
    top = find_header(rows)
    if top is None:
        raise InputError(f"{source} holds no table of two or more columns; check the file.")
    names = list(rows[top])
    check_size(0, sum(map(bool, names)), source)
    body = [row for row in rows[top + 1 :] if any(row) and row != names]
    below = {i: [row[i] for row in body if i < len(row)] for i in range(len(names))}
    numeric = [index for index, cells in below.items() if _are_numbers(cells)]
    titled = any(_is_word(names[index]) for index in numeric)
    if given is not None:
        width = max(index + 1 for row in rows[top:] for index, cell in enumerate(row) if cell)
        if not width <= len(given) <= max(map(len, rows[top:])):
            raise InputError(
                f"{source} has {width} columns, and `columns` names {len(given)}; name each one."
            )
        repeated = {*map(folded, given)} == {folded(name) for name in names if name}
        if repeated and [*map(folded, given)] != [folded(name) for name in names if name]:
            raise InputError(f"{source} has these names in another order; omit `columns`.")
        if not (titled or repeated):
            return list(given), top
        if not repeated:
            notes.append(f"The names in the first row, {_quoted(names)}, gave way to `columns`.")
        names = list(given)
    elif _holds_data(names, below, numeric, titled, notes):
        raise InputError(
            f"{source} starts with data, not names ({_quoted(names)}); name its columns with "
            '`columns=["A", "B", "C"]`. If those are its names, repeat them there.'
        )
    if not body:
        raise InputError(f"{source} has column names but no rows; give a table with data in it.")
    start = top + 1
    for row in rows[start : start + _MOST_UNIT_ROWS]:
        cells = [row[index] for index in numeric if index < len(row)]
        if len(numeric) < 2 or any(map(_is_amount, cells)) or not any(map(_is_word, cells)):
            break
        notes.append(f"The row {_quoted(row)} below the names holds no data, and was skipped.")
        start += 1
    return names, start


def with_distinct_names(columns: Sequence[tuple[str, pd.Series]], notes: list[str]) -> pd.DataFrame:
    """A second `age` goes if it is a copy, and else becomes `age.1`, as in pandas and R."""
    import pandas as pd

    taken = {name for name, _ in columns}
    kept: dict[str, pd.Series] = {}
    for name, column in columns:
        if name not in kept:
            kept[name] = column
        elif column.equals(kept[name]):
            notes.append(f"The column {name} stands twice with the same values; one was kept.")
        else:
            fresh = (f"{name}.{number}" for number in count(1))
            other = next(each for each in fresh if each not in taken and each not in kept)
            kept[other] = column
            notes.append(f"Two different columns are named {name}; the later one is now {other}.")
    return pd.DataFrame(kept, copy=False)


def _holds_data(
    names: list[str],
    below: dict[int, list[str]],
    numeric: list[int],
    titled: bool,
    notes: list[str],
) -> bool:
    """Whether the first row is like the rows below it."""
    numbers = [name for name in names if _is_amount(name) and not _YEAR.fullmatch(name)]
    counting = len(numbers) > 1 and numbers[0] in ("0", "1") and all(map(str.isdecimal, numbers))
    counting = counting and all(int(b) - int(a) == 1 for a, b in pairwise(numbers))
    if titled:
        return False
    words = {i: cells for i, cells in below.items() if i not in numeric and _is_word(names[i])}
    recurring = sum(names[index] in cells for index, cells in words.items())
    new = sum(names[i] not in c and 2 * len(set(c)) <= len(c) for i, c in words.items())
    # pandas numbers its unnamed columns. Labels that never recur are names.
    if (counting and len(numbers) == sum(map(bool, names))) or (numbers and new > 1 > recurring):
        notes.append(
            f"The first row, {_quoted(names)}, was read as names. If it is data, give `columns`."
        )
        return False
    if counting or not numbers:
        return recurring > 3 * new  # A column `smoker` may well hold the label smoker.
    return len(numbers) + recurring > new or 2 * len(numbers) > len(names)


def _are_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells[:50] if cell.lower() not in MISSING_NUMBER]
    return 2 * sum(map(_is_amount, present)) > len(present)


def _is_amount(cell: str) -> bool:
    return amount_unit(cell) is not None


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_NUMBER and not _is_amount(cell)


def _quoted(row: Sequence[str]) -> str:
    cells = [cell[:20] for cell in row if cell]
    return repr(", ".join(cells[:4]) + ", ..." * (len(cells) > 4))
