"""From what the user gave to a prepared table."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

from harness.audit.estimators.exact import Predict, predictions
from harness.audit.request import ColumnRoles
from harness.audit.result import WeightKind
from harness.audit.sample.prepared import Prepared
from harness.audit.sample.rows import Sample
from harness.data import LoadedTable, Table, match_name
from harness.data.inputs import column_names
from harness.data.names import folded, tidy
from harness.errors import InputError, unknown_name


def with_predictions(
    loaded: LoadedTable, predict: Predict, outcome: str, label: str | None
) -> tuple[LoadedTable, pd.DataFrame]:
    """The table with the model's answers as its outcome, and the columns to give the model."""
    frame, names, notes = loaded.frame, column_names(loaded.frame), []
    column = dict(zip(names, frame.columns, strict=True))
    with suppress(InputError):
        outcome = match_name(outcome, names)
    withheld = [outcome, *([match_name(label, names)] if label else [])]
    inputs = frame.drop(columns=[column[name] for name in withheld if name in column])
    answers = predictions(predict, inputs)
    if outcome in column and (differ := _differences(frame[column[outcome]], answers)):
        notes.append(
            f"predict differs from the column {outcome} in {differ:,} rows, and its answers were "
            "audited. If that column holds the truth, give it as label."
        )
    answered = frame.copy(deep=False)
    answered[column.get(outcome, tidy(outcome))] = answers.array
    return LoadedTable(answered, (*loaded.warnings, *notes)), inputs


def _differences(stored: pd.Series, answers: pd.Series) -> int:
    if stored.dtype.kind in "biuf" and answers.dtype.kind in "biuf":
        first, second = (each.to_numpy(dtype=float, na_value=np.nan) for each in (stored, answers))
        return int((np.abs(first - second) > 1e-3 * np.nanstd(first)).sum())
    return int((stored.astype(str).to_numpy() != answers.astype(str).to_numpy()).sum())


def prepare(
    table: Table, roles: ColumnRoles, weights_are: WeightKind | None, order: Sequence[str]
) -> Prepared:
    if weights_are not in (None, "survey", "counts"):
        raise unknown_name("`weights_are`", str(weights_are), ("survey", "counts"))
    if weights_are and not roles.weights:
        raise InputError("`weights_are` needs a column; name it with `weights`.")
    prepared = Prepared(table, roles.protected, roles.outcome)
    prepared.warnings += table.warnings
    prepared.weigh(roles.weights, weights_are)
    prepared.ranks = prepared.rank(roles.outcome, order)
    if roles.label and roles.label in prepared.levels:
        count = len(prepared.levels[roles.label])
        if count > 2 and not prepared.ranks:
            raise InputError(
                f"The label {roles.label} has {count} categories, unlike {roles.outcome}; recode "
                "it as a number, or as one category against the rest."
            )
        shared = {*map(folded, prepared.levels[roles.label])} <= {
            *map(folded, order or prepared.ranks)
        }
        prepared.rank(roles.label, (order or prepared.ranks) if shared else ())
    prepared.blank_odd_values()
    prepared.recognise_codes([*roles.confounders, *roles.legitimate])
    return prepared


def check_variation(sample: Sample) -> None:
    if len(sample.lost.weights) and not sample.varies(sample.roles.outcome):
        raise InputError(
            f"{sample.roles.outcome} is blank or one value; if a blank means no, fill those "
            "cells in."
        )
    for name in (sample.roles.protected, sample.roles.outcome):
        if not sample.varies(name):
            raise InputError(
                f"{name} is the same in every row that has an outcome; give data in which "
                "it varies."
            )


def reference_groups(samples: Sequence[Sample], named: str | None) -> list[str | None]:
    """For each attribute, the named group if it has that one and otherwise its largest."""
    labels = [group for sample in samples for group in sample.groups]
    if named is not None and not labels:
        protected = samples[0].roles.protected
        raise InputError(f"{protected} has no groups; add it to `categorical` if it should.")
    chosen = None if named is None else match_name(str(named), dict.fromkeys(labels), "group")
    found: list[str | None] = []
    for sample in samples:
        if chosen in sample.groups and not sample.members(chosen).any():
            raise InputError(
                f"No row of {chosen} has an outcome; choose another `reference_group`."
            )
        largest = sample.groups[sample.sizes.argmax()] if sample.groups else None
        found.append(chosen if chosen in sample.groups else largest)
    return found


def better_end(table: Prepared, better: str | None) -> Literal["higher", "lower"] | None:
    """`better` is `higher`, `lower`, or the first or the last of the outcome's states.

    A yes-or-no outcome is turned round if need be, so that figures are for the state named.
    """
    if better is None:
        return None
    states = table.ranks or table.levels.get(table.outcome, ())
    end = match_name(str(better), [*states[:1], *states[-1:], "higher", "lower"], "`better`")
    if end not in states:
        return "higher" if end == "higher" else "lower"
    if end == states[0] and not table.ranks:
        table.levels[table.outcome] = states[::-1]
        table.values[table.outcome] = 1 - table.values[table.outcome]
    return "lower" if table.ranks and end == states[0] else "higher"
