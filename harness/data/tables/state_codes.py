"""Give each category of a column its code: 0, 1, 2 and so on."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from harness.errors import InputError

Coded = tuple[np.ndarray, tuple[str, ...]]


def encoded(
    column: pd.Series, name: str, notes: list[str], coded: bool, order: Sequence[object]
) -> Coded:
    """A typed column's values, and the label of each code if it is a category. Blanks are NaN.

    Codes follow `order`, and else the labels' own order.
    """
    present = column.dropna() if column.hasnans else column
    if column.dtype.kind in "iuf":
        values, labels = _from_numbers(present.to_numpy(dtype=float), name, coded, order)
    else:
        values, labels = _from_texts(present, name, notes, order)
    if len(present) == len(column):
        return values, labels
    spread = np.full(len(column), np.nan)
    spread[column.notna().to_numpy()] = values
    return spread, labels


def _from_numbers(values: np.ndarray, name: str, coded: bool, order: Sequence[object]) -> Coded:
    low, high = values.min(), values.max()
    if np.isinf(low) or np.isinf(high):
        raise InputError(f"The column {name!r} holds an infinite value; correct or empty it.")
    if not coded and (low == high or ((values != low) & (values != high)).any()):
        return values, ()
    distinct, codes = np.unique(values, return_inverse=True)
    labels = [f"{value:.15g}" for value in distinct + 0.0]
    return _ranked(codes, distinct.tolist(), labels, order)


def _from_texts(column: pd.Series, name: str, notes: list[str], order: Sequence[object]) -> Coded:
    codes, found = pd.factorize(column)
    texts = [str(text) for text in found]
    spelling: dict[str, str] = {}
    for index in np.argsort(-np.bincount(codes), kind="stable"):
        usual = spelling.setdefault(_category_key(texts[index]), texts[index])
        if usual != texts[index]:
            notes.append(f"In {name}, {texts[index]!r} was read as {usual!r}.")
    keys = {key: code for code, key in enumerate(sorted(spelling))}
    codes = np.array([keys[_category_key(text)] for text in texts])[codes]
    wanted = [_category_key(str(label)) for label in order]
    return _ranked(codes, list(keys), [spelling[key] for key in keys], wanted)


def _ranked(
    codes: np.ndarray, keys: Sequence[object], labels: Sequence[str], order: Sequence[object]
) -> Coded:
    if not order:
        return codes, tuple(labels)
    places = {key: place for place, key in enumerate(order)}
    sequence = sorted(range(len(keys)), key=lambda code: places.get(keys[code], len(places)))
    return np.argsort(sequence)[codes], tuple(labels[code] for code in sequence)


def _category_key(text: str) -> str:
    """`Male`, `male.` and `Ｍａｌｅ` are one category. `A-` and `A+` are two."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
