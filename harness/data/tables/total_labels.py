"""Find the rows at a table's ends whose label says that they sum up the others."""

from __future__ import annotations

import re

import pandas as pd

from harness.data.names import tidy
from harness.data.tables.numerals import MISSING, amount_unit

MOST_AT_AN_END = 10
_TOTAL = (
    r"(?:grand[ -]?|sub[ -]?|sous-)?(?:totals?|totale|totaal|totalt|totaux)(?: g[eé]n?[eé]?ral)?"
    r"|sum|summe|summa|suma|soma|somme|gesamt(?:summe|ergebnis)?|insgesamt|(?:zwischen|end)summe"
    r"|razem|celkem|toplam|yhteensä|итого?|всего|[合总總小][计計]|[합총소]계|σ"
)
_AVERAGE = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|среднее|平均"
_OTHER = r"min(?:imum)?|max(?:imum)?|n|s\.?d|st\.? ?d(?:ev)?|standard deviation|\d\d%"
_LIKELY = rf"{_TOTAL}|{_AVERAGE}|(?:total|all|overall)\b.*|median|count"
_TOTAL_LABEL, _SURE_LABEL, _LIKELY_LABEL, _ANY_LABEL = (
    re.compile(rf"\W*(?:{words})\W*(?:\(.*\))?", re.IGNORECASE)
    for words in (_TOTAL, f"{_TOTAL}|{_AVERAGE}", _LIKELY, f"{_LIKELY}|{_OTHER}")
)
HOLDS_TOTAL = re.compile(rf"\b(?:{_TOTAL}|ergebnis|all)\b", re.IGNORECASE)


def without_named_totals(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the rows at either end that say what they are, such as Total and Average.

    All or Median needs a gap in its row as well. Max alone could be a name.
    """
    ends, found = min(MOST_AT_AN_END, len(frame) - 1), {}
    last = range(len(frame) - 1, len(frame) - 1 - ends, -1)
    for rows, sure in ((range(ends), _TOTAL_LABEL), (last, _SURE_LABEL)):
        run = _named_run(frame, rows)
        telling = [
            place
            for place, (row, label) in enumerate(run.items(), 1)
            if sure.fullmatch(label) or (_LIKELY_LABEL.fullmatch(label) and _has_gap(frame, row))
        ]
        # Beyond a telling label, one that only starts like it may be a name: All Saints.
        for place, (row, label) in enumerate(run.items(), 1):
            if telling and (place <= telling[-1] or not HOLDS_TOTAL.search(label)):
                found[row] = label
    for row in sorted(found):
        notes.append(f"The row {found[row][:40]!r} sums up the other rows, and was left out.")
    return frame[~pd.RangeIndex(len(frame)).isin(found)] if found else frame


def _named_run(frame: pd.DataFrame, rows: range) -> dict[int, str]:
    """A label that other rows have too is a category, as is one in a row of usual categories."""
    found = {}
    for row in rows:
        words = [(i, cell) for i, cell in enumerate(frame.iloc[row]) if _is_label(cell)]
        if not words or not _ANY_LABEL.fullmatch(label := tidy(words[0][1])):
            break
        own, *others = (frame.iloc[:, index].isin([cell]).sum() for index, cell in words)
        usual = any(1 < count < len(frame) for count in others) and not _has_gap(frame, row)
        if own > 1 or usual:
            break
        found[row] = label
    return found


def _is_label(cell: object) -> bool:
    text = tidy(cell) if isinstance(cell, str) else ""
    return text.lower() not in MISSING and amount_unit(text) in (None, "%")


def _has_gap(frame: pd.DataFrame, row: int) -> bool:
    """Whether the row lacks a cell that hardly any other row lacks."""
    blank = frame.loc[:, frame.iloc[row].isna().to_numpy()]
    return bool((blank.isna().sum() <= min(MOST_AT_AN_END, len(frame) / 2)).any())
