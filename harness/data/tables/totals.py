"""Find the rows that sum up a table's other rows. One can make an effect ten times larger."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from harness.data.names import tidy
from harness.data.tables.numerals import amount_unit

_TOTAL = (
    r"(?:grand[ -]?|sub[ -]?|sous-)?(?:totals?|totale|totaal|totalt|totaux)(?: g[eé]n?[eé]?ral)?"
    r"|sum|summe|summa|suma|soma|somme|gesamt(?:summe|ergebnis)?|insgesamt|(?:zwischen|end)summe"
    r"|razem|celkem|toplam|yhteensä|итого?|всего|[合总總小][计計]|[합총소]계|σ"
)
_AVERAGE = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|среднее|平均"
_OTHER = r"median|min(?:imum)?|max(?:imum)?|count|n|s\.?d|st\.? ?d(?:ev)?|standard deviation|\d\d%"
_MOST_AT_AN_END = 10
_MOST_LABELS = 10_000


def _label(words: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{words})\W*(?:\(.*\))?", re.IGNORECASE)


_TOTAL_LABEL, _SURE_LABEL = _label(_TOTAL), _label(f"{_TOTAL}|{_AVERAGE}")
_ANY_LABEL = _label(f"{_TOTAL}|{_AVERAGE}|{_OTHER}")
_HOLDS_TOTAL = re.compile(rf"\b(?:{_TOTAL}|ergebnis|all)\b", re.IGNORECASE)


def without_named_totals(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the rows at either end that say what they are, such as Total and Average.

    A label that other rows have too is a category. Max or Count alone could be a name.
    """
    ends = min(_MOST_AT_AN_END, len(frame) - 1)
    last = _named_run(frame, range(len(frame) - 1, len(frame) - 1 - ends, -1), _ANY_LABEL)
    last = last if any(map(_SURE_LABEL.fullmatch, last.values())) else {}
    found = _named_run(frame, range(ends), _TOTAL_LABEL) | last
    for row in sorted(found):
        notes.append(f"The row {found[row][:40]!r} sums up the other rows, and was left out.")
    return _without(frame, found)


def without_sums(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the rows whose numbers are the sums, or the means, of a group's rows or of all."""
    kinds = [dtype.kind for dtype in frame.dtypes]
    numeric = [index for index, kind in enumerate(kinds) if kind in "iuf"]
    if not numeric or len(frame) < 5:
        return frame
    texts = [frame.iloc[:, index] for index, kind in enumerate(kinds) if kind in "OUT"]
    with np.errstate(all="ignore"):
        for suspects in _suspects(texts):
            if len(rows := _subtotals(frame, numeric, suspects)):
                notes.append(
                    f"{len(rows):,} rows, from data row {rows[0] + 1:,} on, hold the totals of "
                    "groups of other rows, and were left out."
                )
                frame = _without(frame, rows)
                break
        for ends, place in (([-3, -2, -1], "last 3 rows"), ([-2, -1], "last 2 rows")):
            if _sum_up_the_rest(frame, numeric, ends):
                notes.append(f"The {place} hold totals or means of the others, and were left out.")
                return _without(frame, ends)
        for row, place in ((-1, "last"), (0, "first")):
            if _sum_up_the_rest(frame, numeric, [row]):
                notes.append(
                    f"The {place} row holds totals or means of the others, and was left out."
                )
                return _without(frame, [row])
    return frame


def _named_run(frame: pd.DataFrame, rows: range, pattern: re.Pattern[str]) -> dict[int, str]:
    found = {}
    for row in rows:
        cells = enumerate(frame.iloc[row])
        words = ((i, c) for i, c in cells if isinstance(c, str) and c.strip(" -"))
        index, cell = next(
            ((i, c) for i, c in words if amount_unit(tidy(c)) in (None, "%")), (0, "")
        )
        if not pattern.fullmatch(tidy(cell)) or frame.iloc[:, index].isin([cell]).sum() > 1:
            break
        found[row] = tidy(cell)
    return found


def _sum_up_the_rest(frame: pd.DataFrame, numeric: list[int], rows: list[int]) -> bool:
    rest = slice(1, None) if rows == [0] else slice(rows[0])
    if len(frame) - len(rows) < 4:
        return False
    values = frame.iloc[rows, numeric].to_numpy(dtype=float, na_value=np.nan)
    # A few rows rule out nearly every table, and spare a pass over all of a long one.
    few = frame.iloc[rest].iloc[:: len(frame) // 200 + 1, numeric].astype(float)
    far = np.abs(values) > 2 * few.abs().max().to_numpy()
    central = ~(np.abs(values - few.mean().to_numpy()) > 0.5 * few.std().to_numpy())
    if not (far.any(axis=1) | central.all(axis=1)).all():
        return False
    body = frame.iloc[rest, numeric].astype(float)
    sums, means, spread = (each.to_numpy() for each in (body.sum(), body.mean(), body.std()))
    largest = np.maximum(body.max(), -body.min()).to_numpy()
    for row in values:
        filled = np.count_nonzero(np.nan_to_num(row))
        is_sum = _close(row, sums)
        is_mean = np.abs(row - means) < 0.01 * np.minimum(spread, np.abs(means) + 0.5)
        # Totals go stale when rows are added or removed, but still tower over any one row.
        # A first row that does so is more often the largest of a sorted table.
        stale = (np.abs(row) > 5 * largest) & (row / sums > 0.5) & (row / sums < 2)
        towers = (is_sum & (np.abs(row) > 2 * largest)).any() or (stale.sum() >= 2 and rows != [0])
        totals = towers and 2 * (is_sum | is_mean | stale).sum() >= filled
        if not (totals or (is_mean & (row % 1 != 0)).sum() >= max(2, 0.75 * filled)):
            return False
    return True


def _suspects(texts: list[pd.Series]) -> Iterable[np.ndarray]:
    """Sets of rows that may be subtotals: those with a word like Total, and those with no text."""
    for column in texts:
        labels = column.dropna().astype(str).unique()
        if len(labels) <= _MOST_LABELS and (named := [*filter(_HOLDS_TOTAL.search, labels)]):
            yield np.flatnonzero(column.isin(named))
    if texts:
        yield np.flatnonzero(np.logical_and.reduce([column.isna() for column in texts]))


def _subtotals(frame: pd.DataFrame, numeric: list[int], suspects: np.ndarray) -> np.ndarray:
    """`suspects`, if nearly each one adds up the rows that come before it, or those after it."""
    if not 2 <= len(suspects) <= len(frame) / 2:
        return suspects[:0]
    sizes = np.diff([-1, *suspects, len(frame)]) - 1
    group = np.searchsorted(suspects, np.arange(len(frame)))
    values, sums = np.empty((len(suspects), len(numeric))), np.empty((len(sizes), len(numeric)))
    for place, index in enumerate(numeric):
        column = np.nan_to_num(frame.iloc[:, index].to_numpy(dtype=float, na_value=np.nan))
        values[:, place], column[suspects] = column[suspects], 0
        sums[:, place] = np.bincount(group, column, len(sizes))
    for side in (slice(-1), slice(1, None)):
        is_sum, is_mean = _close(values, sums[side]), _close(values, sums[side] / sizes[side, None])
        enough = 2 * (is_sum | is_mean).sum(axis=1) >= np.count_nonzero(values, axis=1)
        adds_up = (is_sum & ~is_mean).any(axis=1) & enough
        if adds_up.sum() >= max(2, 0.8 * (sizes[side] > 1).sum(), len(suspects) / 2):
            return suspects[enough | (sizes[side] == 0)]
    return suspects[:0]


def _close(shown: np.ndarray, exact: np.ndarray) -> np.ndarray:
    """A spreadsheet sums its values and then rounds each, so the shown ones add up only nearly."""
    return np.isclose(shown, exact, rtol=2e-3, atol=0) & (shown != 0)


def _without(frame: pd.DataFrame, rows: Iterable[int]) -> pd.DataFrame:
    kept = np.ones(len(frame), dtype=bool)
    kept[list(rows)] = False
    return frame if kept.all() else frame[kept]
