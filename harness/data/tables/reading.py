"""Read a table as people save it: delimited text, Excel or Parquet."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from harness.data.names import tidy
from harness.data.tables.column_types import typed_column
from harness.data.tables.csv_text import unguarded
from harness.data.tables.headers import SAMPLE_ROWS, Rows, find_header, find_separator, split_rows
from harness.data.tables.limits import check_size
from harness.data.tables.numerals import decimal_mark, is_number
from harness.data.tables.workbooks import OLD_EXCEL, ZIP, workbook_rows
from harness.data.text_files import encoding_of
from harness.data.unpacking import BLOCK, opened, peek
from harness.errors import InputError

_WANTED = "a CSV, TSV, Excel or Parquet file with a row of column names"
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|average|mean):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class LoadedTable:
    frame: pd.DataFrame
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    sheet: str | None = None
    encoding: str | None = None
    columns: Sequence[str] | None = None
    decimal: str | None = None
    member: str = ""


def read_file(path: str | Path, how: Reading) -> LoadedTable:
    frame = read_table(path, how.member)
    return LoadedTable(frame, tuple(frame.attrs.pop("warnings", ())))


def load_table(
    data: pd.DataFrame | str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    decimal: str | None = None,
) -> LoadedTable:
    if isinstance(data, pd.DataFrame):
        return LoadedTable(data)
    if not isinstance(data, str | Path):
        raise InputError(
            f"The data are a {type(data).__name__}; give a DataFrame or a file's path."
        )
    frame = read_table(data)
    return LoadedTable(frame, tuple(frame.attrs.pop("warnings", ())))


def read_table(path: str | Path, member: str = "") -> pd.DataFrame:
    """The file's columns, each as numbers or text. Its content decides its format, not its name.

    What was skipped or assumed is listed in the frame's `attrs["warnings"]`.
    """
    notes: list[str] = []
    point = None
    with opened(path, member=member) as stream:
        magic = peek(stream, 4)
        if magic == b"PAR1":
            return _parquet(stream, path)
        if magic in (ZIP, OLD_EXCEL):
            cells, notes = workbook_rows(stream, path)
            top = [["" if c is None else tidy(c) for c in row] for row in cells[:SAMPLE_ROWS]]
            start = _header(top, path)
            names, frame = top[start], pd.DataFrame(cells[start + 1 :])
        else:
            names, frame, point = _delimited(stream, path)
    names += [""] * (frame.shape[1] - len(names))
    frame = _without_clutter(frame.reindex(columns=range(len(names))), names, notes)
    columns = {}
    for index, name in enumerate(names):
        if name or frame[index].notna().any():
            name = unguarded(name) or f"unnamed {index + 1}"
            if name in columns:
                raise InputError(f"{path} has two columns named {name!r}; rename one of them.")
            columns[name] = typed_column(frame[index], name, notes, point)
    table = pd.DataFrame(columns, copy=False).reset_index(drop=True)
    table.attrs["warnings"] = notes
    return table


def _header(rows: Rows, path: str | Path) -> int:
    start = find_header(rows)
    if start is None:
        raise InputError(f"{path} holds no table of two or more columns; give {_WANTED}.")
    names = [name for name in rows[start] if name]
    check_size(0, len(names), path)
    counting = [[str(i + first) for i in range(len(names))] for first in (0, 1)]
    numbers = [name for name in names if is_number(name) and not re.fullmatch(r"(19|20)\d\d", name)]
    if 2 * len(numbers) > len(names) and names not in counting:
        raise InputError(f"{path} starts with numbers, not names; add a row of column names.")
    if not any(map(any, rows[start + 1 :])):
        raise InputError(f"{path} has column names but no rows; give a table with data in it.")
    return start


def _delimited(stream: BinaryIO, path: str | Path) -> tuple[list[str], pd.DataFrame, str | None]:
    encoding = encoding_of(stream, path, _WANTED)
    head = peek(stream, BLOCK).decode(encoding, errors="ignore")
    if re.match(r'\s*(<[?!a-zA-Z]|\[\s*[{\[]|\{\s*["\\])', head):
        raise InputError(f"{path} holds markup or JSON, not a table; give {_WANTED}.")
    separator = find_separator(head)
    try:
        rows = split_rows(head, separator, SAMPLE_ROWS)
    except csv.Error:
        raise InputError(f"{path} is no table, or has an unclosed quote; give {_WANTED}.") from None
    start = _header(rows, path)
    names, body = rows[start], [row for row in rows[start + 1 :] if any(row)]
    if separator != "," and all(len(row) == len(names) + 1 and row[-1] for row in body):
        names = ["", *names]  # R leaves out the name of its column of row names.
    line_end, lines = b"\n" if "\n" in head else b"\r", 0
    while block := stream.read(BLOCK):
        lines += block.count(line_end)
        check_size(lines - SAMPLE_ROWS, len(names), path)
    stream.seek(0)
    point = decimal_mark(cell for row in body for cell in row[:100]) or {",": ".", ";": ","}.get(
        separator
    )
    text = io.TextIOWrapper(stream, encoding)
    try:
        for _ in zip(range(start + 1), csv.reader(text, delimiter=separator), strict=False):
            pass
        with warnings.catch_warnings():
            warnings.simplefilter(
                "ignore", pd.errors.DtypeWarning
            )  # Mixed columns are typed later.
            warnings.simplefilter("error", pd.errors.ParserWarning)
            frame = pd.read_csv(
                text,
                sep=r"\s+" if separator == " " else separator,
                # One spare column takes a trailing separator, and shows up a row that is too long.
                names=range(len(names) + 1),
                index_col=False,
                decimal="," if point == "," != separator else ".",
                skipinitialspace=True,
                keep_default_na=False,
                na_values=["", "NA", "NaN", "\x1a"],
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        found = re.search(r"(line|row) (\d+)", str(error))
        line = int(found[2]) + start + 1 + (found[1] == "row") if found else start + 2
        fault = "an unclosed quote" if "EOF" in str(error) else "more cells than the header"
        raise InputError(f"Line {line} of {path} has {fault}; correct that line.") from None
    finally:
        text.detach()
    extra = frame.pop(len(names)).notna()
    if extra.any():
        raise InputError(
            f"Data row {extra.argmax() + 1} of {path} has more cells than the header; put quotes "
            f"around any value that holds {separator!r}."
        )
    return names, frame, point


def _without_clutter(frame: pd.DataFrame, names: list[str], notes: list[str]) -> pd.DataFrame:
    """Drop empty rows, repeats of the header, and totals and notes below the table."""
    filled = frame.notna().sum(axis=1)
    clutter = filled == 0
    named = [index for index, name in enumerate(names) if name]
    if not any(pd.api.types.is_numeric_dtype(frame[index]) for index in named):
        clutter |= (frame[named[0]] == names[named[0]]) & (frame[named[-1]] == names[named[-1]])
    for row in frame.index[~clutter][:-11:-1]:
        first = frame.loc[row].dropna().iloc[0]
        if not isinstance(first, str) or is_number(tidy(first)):
            break
        alone = (frame == first).to_numpy().sum() == 1 if _SUMMARY.fullmatch(first) else False
        if not alone and filled[row] > max(1, len(named) // 4):
            break
        clutter[row] = True
        notes.append(f"The row {tidy(first)[:40]!r} below the table was skipped.")
    return frame[~clutter] if clutter.any() else frame


def _parquet(stream: BinaryIO, path: str | Path) -> pd.DataFrame:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(stream)
        check_size(file.metadata.num_rows, len(file.schema_arrow), path)
        frame = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError, ValueError):
        raise InputError(f"{path} is not a readable Parquet file; export it again.") from None
    return frame.rename(columns=tidy).reset_index(drop=True)
