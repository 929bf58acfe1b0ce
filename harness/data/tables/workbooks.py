"""Excel workbooks."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any, BinaryIO

from harness.data.tables.limits import check_size
from harness.errors import InputError

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def workbook_rows(stream: BinaryIO, path: str | Path) -> tuple[list[tuple[Any, ...]], list[str]]:
    """The rows of the visible sheet that holds the most, and a note if there was a choice."""
    import openpyxl

    sheets = {}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs store a wrong size.
                    sheets[sheet.title] = [
                        _trimmed(row, path) for row in sheet.iter_rows(values_only=True)
                    ]
    except InputError:
        raise
    except Exception:  # A damaged workbook raises almost anything.
        raise InputError(
            f"{path} is not a readable .xlsx workbook; save it with no password, or as CSV."
        ) from None
    sizes = {title: sum(map(len, rows)) for title, rows in sheets.items() if any(rows)}
    if not sizes:
        return [], []
    title = max(sizes, key=sizes.__getitem__)
    note = f"The workbook has {len(sizes)} sheets; the largest, {title!r}, was read."
    return sheets[title], [note] * (len(sizes) > 1)


def _trimmed(row: tuple[Any, ...], path: str | Path) -> tuple[Any, ...]:
    end = len(row)
    while end and row[end - 1] is None:
        end -= 1
    check_size(0, end, path)
    return tuple(row[:end])
