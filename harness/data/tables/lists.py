"""Small files with known columns: edge lists and descriptions of variables."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from harness.data.names import folded, match_name, tidy
from harness.data.tables.csv_text import unguarded
from harness.data.tables.headers import Rows, split_rows
from harness.data.tables.workbooks import OLD_EXCEL, ZIP, workbook_rows
from harness.data.text_files import decoded, small_file
from harness.errors import InputError

_VARIABLE_COLUMNS = {
    "name": ("name", "variable", "column"),
    "description": ("description", "meaning", "label"),
}


def read_variables(path: str | Path, names: Iterable[str] | None = None) -> dict[str, str]:
    """Each variable's description, from a file with `name,description` columns.

    Given the `names` of a table's columns, the keys are spelled as those are.
    """
    known = None if names is None else list(names)
    descriptions: dict[str, str] = {}
    for line, row in read_list(small_file(path), path, _VARIABLE_COLUMNS, last_is_prose=True):
        if not row["name"]:
            raise InputError(f"Row {line} of {path} has no name; add one or remove the row.")
        name = row["name"] if known is None else match_name(row["name"], known)
        if descriptions.setdefault(name, row["description"]) != row["description"]:
            raise InputError(f"{path} describes {name!r} twice; keep one description.")
    return descriptions


def read_list(
    content: bytes,
    path: str | Path,
    columns: Mapping[str, Sequence[str]],
    *,
    last_is_prose: bool = False,
) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows below the header. `columns` gives each one's accepted titles.

    The first two columns must be there. With `last_is_prose`, unquoted commas may end a row.
    """
    wanted = f"a CSV file with the columns {','.join(list(columns)[:2])}"
    for rows in _readings(content, path, wanted):
        for start, header in enumerate(rows[:50]):
            titles = [folded(cell.lstrip("# ")) for cell in header]
            places = {
                key: next(titles.index(title) for title in accepted if title in titles)
                for key, accepted in columns.items()
                if set(accepted) & set(titles)
            }
            if not all(key in places for key in list(columns)[:2]):
                continue
            records = []
            for line, row in enumerate(rows[start + 1 :], start + 2):
                comment = bool(row) and row[0].startswith("#") and not any(row[1:])
                if not any(row) or row == header or comment:
                    continue
                if any(row[len(header) :]):
                    if not last_is_prose:
                        raise InputError(
                            f"Row {line} of {path} has more cells than the header; put quotes "
                            "around a name that holds the separator."
                        )
                    row = [*row[: len(header) - 1], ", ".join(row[len(header) - 1 :])]
                row = row + [""] * len(header)
                records.append((line, {key: unguarded(row[i]) for key, i in places.items()}))
            return records
    raise InputError(f"{path} lacks the header that is needed; give {wanted}.")


def _readings(content: bytes, path: str | Path, wanted: str) -> Iterable[Rows]:
    if content[:4] in (ZIP, OLD_EXCEL):
        cells, _ = workbook_rows(io.BytesIO(content), path)
        yield [["" if cell is None else tidy(cell) for cell in row] for row in cells]
        return
    text = decoded(content, path, wanted)
    for separator in ",;\t| ":
        try:
            yield split_rows(text, separator)
        except csv.Error:
            continue
