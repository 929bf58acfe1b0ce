"""Turn a table of any content into numbers and state codes, and say what was set aside."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from harness.data.names import match_name, tidy
from harness.data.problem import Problem
from harness.data.tables.column_types import typed_column
from harness.data.tables.limits import check_size
from harness.data.tables.numerals import is_number
from harness.data.tables.reading import LoadedTable
from harness.errors import InputError

MOST_CATEGORIES = 60
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|index|key|no|nr|row|unnamed)([\W_]|$))|[a-z]I[dD]$")


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Numbers only, none missing. A column in `levels` holds state codes 0, 1, 2 and so on."""
    levels: Mapping[str, tuple[str, ...]]
    """The label of each state code."""
    warnings: tuple[str, ...] = ()
    rows_dropped: int = 0
    dropped_columns: tuple[str, ...] = ()

    def problem(self, **known: Any) -> Problem:
        """What a method is given. `known` sets the other fields of `Problem`."""
        return Problem(self.frame, discrete=frozenset(self.levels), **known)


def clean_table(
    frame: pd.DataFrame | LoadedTable,
    *,
    keep: Iterable[str] = (),
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> Table:
    """Code the categories, and drop identifiers, dates, free text and incomplete rows.

    Text and two-valued columns are categories, and so are the numbers named in `categorical`.
    A column in `keep` is never dropped, and one in `ignore` always is. `frame` is not changed.
    """
    notes = list(frame.warnings if isinstance(frame, LoadedTable) else ())
    frame = frame.frame if isinstance(frame, LoadedTable) else frame
    check_size(*frame.shape)
    names = [tidy(name) for name in frame.columns]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The table has two columns named {twice[0]!r}; rename one of them.")
    if frame.empty:
        raise InputError("The table is empty; give one with rows of data.")
    kept, coded, ignored = (
        {match_name(name, names) for name in given} for given in (keep, categorical, ignore)
    )
    if both := sorted(kept & ignored):
        raise InputError(f"The column {both[0]!r} is needed, so it cannot be ignored; keep it.")
    notes += frame.attrs.get("warnings", ())
    columns: dict[str, pd.Series] = {}
    for position, name in enumerate(names):
        if name not in ignored:
            column = typed_column(frame.iloc[:, position], name, notes)
            if fault := _fault(column, name, name in kept, name in coded):
                if name in kept:
                    raise InputError(f"The column {name!r} {fault}; recode it or choose another.")
                notes.append(f"The column {name} {fault}, so it was left out.")
            else:
                columns[name] = column
    if not columns:
        raise InputError("No column of the table holds numbers or categories; check the file.")

    complete = _complete_rows(columns, notes)
    values, levels = {}, {}
    for name, column in columns.items():
        column = column if complete.all() else column[complete]
        values[name], labels = _encoded(column, name, name in coded, notes)
        if labels:
            levels[name] = labels
    dropped = tuple(name for name in names if name not in columns)
    cleaned = pd.DataFrame(values, copy=False)
    return Table(cleaned, levels, tuple(dict.fromkeys(notes)), int((~complete).sum()), dropped)


def _fault(column: pd.Series, name: str, needed: bool, coded: bool) -> str | None:
    """Why a column is of no use as a variable, if it is not."""
    present = column.dropna() if column.hasnans else column
    if present.empty:
        return "is empty"
    if 2 * len(present) < len(column) and not needed:
        return "is missing in most rows"
    if column.dtype.kind in "mM":
        return "holds dates or times"
    if column.dtype.kind in "biuf" and not coded:
        return "looks like an identifier" if not needed and _counts_rows(present, name) else None
    counts = present.value_counts()
    if not coded and len(counts) > 10 and not _ID_NAME.search(name):
        common = counts.iloc[:2_000]
        words = [cell for cell in common.index if not is_number(cell)]
        if words and common[words].sum() < 0.2 * common.sum():
            raise InputError(
                f"The column {name!r} holds numbers, but also {words[0]!r}; correct or empty such "
                "cells, or name the column in --categorical or --ignore."
            )
    if len(counts) > MOST_CATEGORIES or len(counts) > max(10, len(present) / 2):
        return f"has {len(counts):,} different values, like an identifier, a date or free text"
    return None


def _counts_rows(column: pd.Series, name: str) -> bool:
    values = column.to_numpy(dtype=float)
    if len(values) < 10 or not np.isfinite(values).all() or (values != values.round()).any():
        return False
    if _ID_NAME.search(name):
        unique = column.nunique() / len(values)
        return unique > (0.2 if re.search(r"(?i)id$", name) else 0.95)
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _complete_rows(columns: Mapping[str, pd.Series], notes: list[str]) -> np.ndarray:
    complete = np.ones(len(next(iter(columns.values()))), dtype=bool)
    gaps: Counter[str] = Counter()
    for name, column in columns.items():
        if column.hasnans:
            missing = column.isna().to_numpy()
            gaps[name] = int(missing.sum())
            complete &= ~missing
    worst = ", ".join(f"{count:,} in {name}" for name, count in gaps.most_common(5))
    if not complete.any():
        raise InputError(
            f"Every row has a missing value ({worst}); fill in or ignore such columns."
        )
    if gaps:
        notes.append(
            f"{(~complete).sum():,} of {len(complete):,} rows were left out for missing values "
            f"({worst})."
        )
    return complete


def _encoded(
    column: pd.Series, name: str, coded: bool, notes: list[str]
) -> tuple[np.ndarray, tuple[str, ...]]:
    if column.dtype.kind in "iuf":
        values = column.to_numpy(dtype=float)
        low, high = values.min(), values.max()
        if np.isinf(low) or np.isinf(high):
            raise InputError(f"The column {name!r} holds an infinite value; correct or empty it.")
        if not coded and (low == high or ((values != low) & (values != high)).any()):
            return values, ()
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, tuple(f"{value:.15g}" for value in distinct + 0.0)
    codes, found = pd.factorize(column)
    texts = [str(text) for text in found]
    spelling: dict[str, str] = {}
    for index in np.argsort(-np.bincount(codes), kind="stable"):
        usual = spelling.setdefault(_category_key(texts[index]), texts[index])
        if usual != texts[index]:
            notes.append(f"In {name}, {texts[index]!r} was read as {usual!r}.")
    keys = sorted(spelling)
    recoded = np.array([keys.index(_category_key(text)) for text in texts])[codes]
    return recoded, tuple(spelling[key] for key in keys)


def _category_key(text: str) -> str:
    """`Male`, `male.` and `Ｍａｌｅ` are one category. `A-` and `A+` are two."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
