"""Find the rows whose numbers sum up other rows. One can make an effect ten times larger."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from harness.data.tables.total_labels import HOLDS_TOTAL, MOST_AT_AN_END

_MOST_LABELS = 10_000
_MOST_TOWERING = 1_000
_COLUMNS_SORTED = 10
_FEWEST_ROWS = 4
_ROWS_THAT_RULE_OUT_CHANCE = 10


def without_sums(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the rows whose numbers are the sums, or the means, of a group's rows or of all."""
    kinds = [dtype.kind for dtype in frame.dtypes]
    numeric = [index for index, kind in enumerate(kinds) if kind in "iuf"]
    if not numeric or len(frame) <= _FEWEST_ROWS:
        return frame
    texts = [frame.iloc[:, index] for index, kind in enumerate(kinds) if kind in "OUT"]
    left = np.arange(len(frame))
    with np.errstate(all="ignore"):
        for find in (_subtotals, _summaries_at_an_end, _towering):
            if len(rows := find(frame.iloc[:, numeric], texts)):
                first, kept = left[rows].min() + 1, ~np.isin(np.arange(len(frame)), rows)
                notes.append(
                    f"Data row {first:,} holds totals or means of other rows, and was left out."
                    if len(rows) == 1
                    else f"{len(rows):,} rows, from data row {first:,} on, hold totals or means of "
                    "other rows, and were left out."
                )
                frame, left, texts = frame[kept], left[kept], [each[kept] for each in texts]
    for name, column in frame.iloc[:, numeric[:_COLUMNS_SORTED]].items():
        sizes = _sizes(column)
        row = int(sizes.argmax())
        if sizes[row] > 10 * np.delete(sizes, row).max() > 0 and _is_marked(texts, row):
            notes.append(
                f"In {name}, data row {left[row] + 1:,} is over ten times any other, and was kept. "
                "If it holds totals, remove it."
            )
            break
    return frame


def _summaries_at_an_end(numbers: pd.DataFrame, texts: list[pd.Series]) -> list[int]:
    """The last rows, or the first, if each is a statistic of the rest and one a sum or a mean."""
    size = len(numbers)
    for count in range(min(MOST_AT_AN_END, size - _FEWEST_ROWS), -1, -1):
        rows = [*range(size - count, size)] or [0]
        rest = numbers.iloc[:-count] if count else numbers.iloc[1:]
        if count > 3 and not (texts and all(each.iloc[rows].isna().all() for each in texts)):
            continue
        # A few rows rule out nearly every table, and spare a pass over all of a long one.
        values, few = _floats(numbers.iloc[rows]), rest.iloc[:: size // 200 + 1].astype(float)
        mean, spread, largest = map(_floats, (few.mean(), few.std(), few.abs().max()))
        far = np.abs(values) > np.maximum(2 * largest, np.abs(mean) * size / 10)
        if not (far.any() or (~(np.abs(values - mean) > 0.5 * spread)).all(axis=1).any()):
            continue
        rest, marks = rest.astype(float), [_is_marked(texts, row) for row in rows]
        pairs = zip(values, marks, strict=True)
        sure = [_sums_up(row, rest, marked=marked, first=not count) for row, marked in pairs]
        if all(sure) or (any(sure) and all(marks) and _are_statistics(values, rest)):
            return rows
    return []


def _sums_up(row: np.ndarray, rest: pd.DataFrame, *, marked: bool | None, first: bool) -> bool:
    """Whether `row` holds the sums or the means of `rest`. With no mark, it takes more to tell."""
    sums, means, spread, counts = map(_floats, (rest.sum(), rest.mean(), rest.std(), rest.count()))
    largest = _floats(np.maximum(rest.max(), -rest.min()))
    filled, many = np.count_nonzero(np.nan_to_num(row)), counts.max() >= _ROWS_THAT_RULE_OUT_CHANCE
    is_sum = _close(row, sums)
    is_mean = np.abs(row - means) < 0.01 * np.minimum(spread, np.abs(means) + 0.5)
    towers = (is_sum & (np.abs(row) > 2 * largest)).any()
    if marked is False:
        return bool(many and towers and is_sum.sum() >= min(2, filled))
    if not (marked or many):
        return bool(towers and is_sum.sum() == filled)
    # Totals go stale when rows are added or removed, but still tower over any one row.
    # A first row that does so is more often the largest of a sorted table.
    stale = (np.abs(row) > 5 * largest) & (row / sums > 0.5) & (row / sums < 2)
    telling = towers or (stale.sum() >= 2 and not first) or (marked and is_sum.sum() >= 2)
    totals = telling and 2 * (is_sum | is_mean | stale | (row == counts)).sum() >= filled
    return bool(totals or (is_mean & (row % 1 != 0)).sum() >= max(2, 0.75 * filled))


def _are_statistics(rows: np.ndarray, rest: pd.DataFrame) -> bool:
    known = np.vstack([rest.describe(), rest.sum()])
    agreeing = (np.isclose(row, known, rtol=0.01, atol=0.005) | np.isnan(row) for row in rows)
    return all(each.all(axis=1).any() for each in agreeing)


def _is_marked(texts: list[pd.Series], row: int) -> bool | None:
    """Whether the row's text sets it apart, by a gap or a category of its own. None if no text."""
    for column in texts:
        cell = column.iloc[row]
        if not isinstance(cell, str):
            if column.iloc[[row]].hasnans and 2 * column.count() > len(column):
                return True
        elif HOLDS_TOTAL.search(cell) or (
            column.isin([cell]).sum() == 1 and 2 * column.astype(str).nunique() <= len(column) + 2
        ):
            return True
    return False if any(2 * column.count() > len(column) for column in texts) else None


def _towering(numbers: pd.DataFrame, texts: list[pd.Series]) -> list[int]:
    """The rows, wherever they stand, that tower over the rest and add up to a multiple of them.

    Subtotals add up to the rest once, and with a grand total twice.
    """
    for index in range(min(numbers.shape[1], _COLUMNS_SORTED)):
        column = _sizes(numbers.iloc[:, index])
        most = min(_MOST_TOWERING, len(column) // 4)
        top = np.argpartition(-column, most)[: most + 1]
        top = top[np.argsort(-column[top])]
        gaps = (column[top[:-1]] > 2 * column[top[1:]]) & (column[top[1:]] > 0)
        for count in np.flatnonzero(gaps)[::-1] + 1:
            rows = top[:count].tolist()
            shown = np.nansum(_floats(numbers.iloc[rows]), axis=0)
            rest = _floats(numbers.sum()) - shown
            agreeing = max(_close(shown, times * rest).sum() for times in (1, 2, 3))
            if len(column) - count < _ROWS_THAT_RULE_OUT_CHANCE or not agreeing:
                continue
            if 2 * agreeing >= np.count_nonzero(shown) and (
                agreeing > 1 or all(_is_marked(texts, row) for row in rows[:MOST_AT_AN_END])
            ):
                return rows
    return []


def _subtotals(numbers: pd.DataFrame, texts: list[pd.Series]) -> list[int]:
    found = (_group_sums(numbers, suspects).tolist() for suspects in _suspects(texts))
    return next(filter(None, found), [])


def _suspects(texts: list[pd.Series]) -> Iterable[np.ndarray]:
    """Sets of rows that may be subtotals: those with a word like Total, and those with no text."""
    for column in texts:
        labels = column.dropna().astype(str).unique()
        if len(labels) <= _MOST_LABELS and (named := [*filter(HOLDS_TOTAL.search, labels)]):
            yield np.flatnonzero(column.isin(named))
    if texts:
        yield np.flatnonzero(np.logical_and.reduce([column.isna() for column in texts]))


def _group_sums(frame: pd.DataFrame, suspects: np.ndarray) -> np.ndarray:
    """`suspects`, if nearly each one adds up the rows that come before it, or those after it."""
    if not 2 <= len(suspects) <= len(frame) / 2:
        return suspects[:0]
    sizes = np.diff([-1, *suspects, len(frame)]) - 1
    group = np.searchsorted(suspects, np.arange(len(frame)))
    values, sums = (np.empty((len(each), frame.shape[1])) for each in (suspects, sizes))
    for place in range(frame.shape[1]):
        column = np.nan_to_num(_floats(frame.iloc[:, place]))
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


def _sizes(column: pd.Series) -> np.ndarray:
    return np.abs(np.nan_to_num(_floats(column), posinf=0, neginf=0))


def _floats(values: pd.DataFrame | pd.Series) -> np.ndarray:
    return values.to_numpy(dtype=float, na_value=np.nan)
