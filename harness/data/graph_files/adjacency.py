"""Graphs as square matrices: plain, weighted, or in causal-learn's or pcalg's codes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations, dropwhile

import numpy as np

from harness.data.graph_files.declarations import Statements, arrow_between
from harness.data.graph_files.edge_lists import EDGE_COLUMNS
from harness.data.names import folded
from harness.data.tables.headers import Rows
from harness.data.tables.lists import header_places
from harness.data.tables.numerals import parse_number

_WORDS = {"": 0, "-": 0, ".": 0, "na": 0, "false": 0, "no": 0, "true": 1, "yes": 1, "x": 1}
_EFFECT_FIRST = re.compile(r"(effect|to|child)s?|(effect|to|target|child)s?\W*[\\/].*")
_CAUSAL_LEARN = {-1: "", 1: ">", 2: "o"}
_PCALG = {1: "o", 2: ">", 3: ""}


def adjacency(rows: Rows) -> Statements | None:
    """None if the rows are no square matrix. Raises `ValueError` on one that is no graph."""
    rows = [*dropwhile(lambda row: sum(map(bool, row)) < 2, filter(any, rows))]  # Past any title.
    if len(rows) > 2 and _numbers(rows, len(rows)) is not None:
        raise ValueError("its matrix has no names; put them in a first row")
    size = len(rows) - 1
    header = _without_blank_end(rows[0]) if size > 1 else []
    if size < 2 or len(header) not in (size, size + 1):
        return None
    names, body = header[-size:], rows[1:]
    labels = [folded(row[0]) for row in body]
    if sorted(labels) == sorted(map(folded, names)):
        # A workbook's rows end at their last filled cell.
        body = [body[labels.index(folded(name))][1:] + [""] * size for name in names]
    elif header_places(rows, EDGE_COLUMNS):
        return None
    elif len(body[0]) > size and labels in ([*map(str, range(i, size + i))] for i in (0, 1)):
        body = [row[1:] for row in body]
    if (matrix := _numbers(body, size)) is None:
        return None
    if matrix.diagonal().any():
        raise ValueError("its diagonal is not zero, so it may hold correlations and no edges")
    turned = len(header) > size and bool(_EFFECT_FIRST.fullmatch(header[0].lower()))
    return _links(names, matrix, turned)


def _links(names: Sequence[str], matrix: np.ndarray, turned: bool) -> Statements:
    found = Statements({name: name for name in names})
    codes, paired = set(matrix[matrix != 0].tolist()), ((matrix != 0) == (matrix.T != 0)).all()
    marks = None
    if paired and codes <= _CAUSAL_LEARN.keys() and (-1 in codes or codes == {1, 2}):
        marks, reading = _CAUSAL_LEARN, "in causal-learn's codes"
    elif paired and codes <= _PCALG.keys() and 3 in codes:
        marks, reading, matrix = _PCALG, "in pcalg's codes for a PAG", matrix.T
    else:
        matrix = matrix.T if turned else matrix
        reading = f"with each {'column' if turned else 'row'} as a cause"
    for i, j in combinations(range(len(names)), 2):
        there, back = matrix[i, j], matrix[j, i]
        if marks and there:
            found.links.append((names[i], arrow_between(marks[there], marks[back]), names[j]))
        elif there and there == back:
            found.links.append((names[i], "--", names[j]))
        else:
            found.links += [(names[a], "->", names[b]) for a, b in ((i, j), (j, i)) if matrix[a, b]]
    if found.links:
        example = next((link for link in found.links if link[1] != "--"), found.links[0])
        found.warnings.append(
            f"The matrix was read {reading}, which gives {' '.join(example)}, of "
            f"{len(found.links):,} edges. If that is backwards, transpose the matrix."
        )
    return found


def _numbers(rows: Rows, size: int) -> np.ndarray | None:
    values = []
    for row in rows:
        if len(row) < size or any(row[size:]):
            return None
        cells = [_WORDS.get(c.lower(), parse_number(c.replace(",", "."))) for c in row[:size]]
        if None in cells:
            return None
        values.append(cells)
    return np.array(values, dtype=float)


def _without_blank_end(row: list[str]) -> list[str]:
    return row[: max(index for index, cell in enumerate(row) if cell) + 1]
