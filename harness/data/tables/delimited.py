"""Read delimited text: CSV, TSV and their like."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO, TextIO

import pandas as pd

from harness.data.tables.headers import SAMPLE_ROWS, find_separator, names_and_start, split_rows
from harness.data.tables.limits import check_size
from harness.data.tables.numerals import decimal_mark, is_number
from harness.data.text_files import undecodable
from harness.data.unpacking import BLOCK
from harness.errors import InputError


@dataclass(frozen=True, eq=False)
class Cells:
    """A table's rows as the file holds them, in columns numbered from 0."""

    names: list[str]
    frame: pd.DataFrame
    point: str | None
    """The decimal mark that was stated, or that the first rows show."""
    separator: str | None = None


def read_delimited(
    stream: BinaryIO,
    source: str,
    encoding: str,
    given: Sequence[str] | None,
    point: str | None,
    notes: list[str],
) -> Cells:
    with _as_text(stream, source, encoding) as text:
        head = text.read(BLOCK)
    if re.match(r'\s*(<[?!]|<[a-zA-Z][^,;\t]*[\s<]|\[\s*[{\[]|\{\s*["\\])', head):
        raise InputError(f"{source} holds markup or JSON, not a table; save it as CSV.")
    if len(head) == BLOCK:
        head = head[: max(head.rfind("\n"), head.rfind("\r"), 0)]
        if not head:
            raise _long_line(source)
    separator = find_separator(head)
    try:
        rows = split_rows(head, separator, SAMPLE_ROWS)
    except csv.Error:
        raise InputError(f"{source} is no table, or has an unclosed quote; check it.") from None
    names, start = names_and_start(rows, source, given, notes)
    body = [row for row in rows[start:] if any(row)]
    if separator != "," and body and all(len(row) == len(names) + 1 and row[-1] for row in body):
        names = ["", *names]  # R leaves out the name of its column of row names.
    _check_length(stream, source, b"\n" if "\n" in head else b"\r", start, len(names))
    point = point or decimal_mark(cell for row in body for cell in row[:100])
    decimal = "," if point == "," != separator else "."
    # Spare columns take trailing separators, and show up a row that is too long.
    width = max([len(names), *map(len, body)]) + 1
    check_size(0, width - 1, source)
    sample = [[row[index] for row in body if index < len(row)] for index in range(width)]

    def parsed(**options: Any) -> pd.DataFrame:
        with _as_text(stream, source, encoding) as text, warnings.catch_warnings():
            list(islice(csv.reader(text, delimiter=separator, skipinitialspace=True), start))
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # Typed later.
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(
                text,
                sep=r"\s+" if separator == " " else separator,
                index_col=False,
                decimal=decimal,
                skipinitialspace=True,
                keep_default_na=False,
                na_values={index: _blanks(cells) for index, cells in enumerate(sample)},
                **options,
            )

    try:
        frame = parsed(names=range(width))
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        frame = None
    if frame is None or frame.iloc[:, len(names) :].notna().any(axis=None):
        with _as_text(stream, source, encoding) as text:
            raise _faulty_line(text, source, separator, start, len(names))
    frame = frame.iloc[:, : len(names)]
    settled = point == decimal or (point is None and separator == ",")
    doubtful = [index for index in frame if _may_be_grouped(frame[index], sample[index], settled)]
    if doubtful:
        again = parsed(names=range(len(names)), usecols=doubtful, dtype=str)
        frame = pd.DataFrame({i: (again if i in again else frame)[i] for i in frame}, copy=False)
    return Cells(names, frame, point, separator)


@contextmanager
def _as_text(stream: BinaryIO, source: str, encoding: str) -> Iterator[TextIO]:
    """The stream from its start, past any byte-order mark. It stays open."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding)
    try:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text
    except UnicodeError:
        raise undecodable(source, encoding) from None
    finally:
        text.detach()


def _check_length(stream: BinaryIO, source: str, line_end: bytes, start: int, width: int) -> None:
    """Count lines, so that a table past a limit is refused before it fills the memory."""
    stream.seek(0)
    lines = 0
    while block := stream.read(BLOCK):
        ends = block.count(line_end) or block.count(b"\r")
        if not ends and len(block) == BLOCK:
            raise _long_line(source)
        lines += ends
        check_size(lines - start, width, source)


def _long_line(source: str) -> InputError:
    return InputError(f"{source} has a line of over 1 MB, the limit; give a table of short rows.")


def _blanks(cells: Sequence[str]) -> list[str]:
    """Among words, NA may be a group's name, so it is kept for cleaning to judge."""
    words = any(cell not in ("", "NA", "NaN") and not is_number(cell) for cell in cells[:20])
    return ["", "\x1a"] if words else ["", "\x1a", "NA", "NaN"]


def _may_be_grouped(column: pd.Series, sample: Sequence[str], settled: bool) -> bool:
    """Whether pandas may have taken 1.110, for 1110, as 1.11. Only the text can tell."""
    if column.dtype.kind in "biu" or decimal_mark(sample):
        return False
    if column.dtype.kind != "f":
        return pd.api.types.infer_dtype(column).startswith("mixed")
    fraction = column % 1
    marked = (fraction > 0).any() or any("." in cell or "," in cell for cell in sample)
    return bool(marked and (not settled or (column[fraction == 0].abs() >= 100).any()))


def _faulty_line(text: TextIO, source: str, separator: str, start: int, width: int) -> InputError:
    lines = (line.strip(" \n") + "\n" for line in text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = last = 1
    try:
        for index, row in enumerate(reader):
            if index >= start and any(cell.strip() for cell in row[width:]):
                return InputError(
                    f"Line {line} of {source} has more cells than the header; put quotes around "
                    f"any value that holds {separator!r}."
                )
            last, line = line, reader.line_num + 1
    except csv.Error:
        last = line
    return InputError(f"Line {last} of {source} has an unclosed quote; correct that line.")
