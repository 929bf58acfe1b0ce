"""A clean table made ready for an audit: its weights applied, and its outcome a number."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from harness.audit.estimators.design import Floats
from harness.audit.result import WeightKind
from harness.audit.sample.odd_values import jumps_about, missing_codes, named, strays
from harness.audit.sample.weights import checked_weights, looks_like_counts, unfolded
from harness.data import Table, match_name
from harness.data.names import folded
from harness.errors import InputError

MOST_WHOLE_GROUPS = 20
_MOST_NUMBERS_IN_COUNTS = 3
_COUNT_NAMES = ("n", "count", "counts", "freq", "frequency")
_SCALES = (
    ("none", "very low", "low", "medium", "moderate", "high", "very high"),
    ("none", "mild", "moderate", "severe"),
    ("very poor", "poor", "fair", "average", "good", "very good", "excellent"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
    ("never", "rarely", "sometimes", "often", "always"),
)


class Prepared:
    """Columns of numbers and state codes, with NaN for a blank. No row is dropped for one."""

    def __init__(self, table: Table, protected: Sequence[str], outcome: str) -> None:
        self.values = {name: table.frame[name].to_numpy(dtype=float) for name in table.frame}
        self.levels = dict(table.levels)
        self.protected, self.outcome = tuple(protected), outcome
        self.warnings: list[str] = []
        self.source_rows = np.arange(len(table.frame))
        """For each row, the row of the table that it came from."""
        self.weights: Floats | None = None
        self.weight_kind: WeightKind | None = None
        self.unused_counts: str | None = None
        """A column that seems to hold counts, although it was not named as the weights."""
        self.ranks: tuple[str, ...] = ()
        """An ordered outcome's states, which count as 1, 2, 3 and so on."""
        self.strays = np.full(len(table.frame), np.nan)
        """The outcomes that were set aside as far from all others."""
        self._ordered = table.ordered

    def numbers(self, name: str) -> Floats | None:
        """A column as numbers, if it holds them: two values were taken for two states."""
        if name not in self.levels:
            return self.values[name]
        try:
            states = np.array([*map(float, self.levels[name]), np.nan])
        except ValueError:
            return None
        return states[np.nan_to_num(self.values[name], nan=-1).astype(int)]

    def weigh(self, name: str | None, kind: WeightKind | None) -> None:
        if name is None:
            self._look_for_counts()
            return
        weights = checked_weights(self.numbers(name), name, kind)
        del self.values[name]
        self.levels.pop(name, None)
        self.weight_kind = kind or (
            "counts" if looks_like_counts(weights, self.values) else "survey"
        )
        if self.weight_kind == "counts":
            self.source_rows, self.weights = unfolded(weights)
            other = "counts of people; if they are survey weights, add --weights-are survey"
        else:
            self.source_rows, self.weights = np.flatnonzero(weights), weights[weights > 0]
            other = "survey weights; if they count people, add --weights-are counts"
        if kind is None and (weights == weights.round()).all():
            self.warnings.append(f"The numbers in {name} were taken as {other}.")
        self.values = {each: values[self.source_rows] for each, values in self.values.items()}
        self.strays = self.strays[self.source_rows]

    def rank(self, name: str, order: Sequence[str]) -> tuple[str, ...]:
        """Turn a column of more than two states into their ranks, and return the states."""
        states = self.levels.get(name, ())
        if order and not states:
            raise InputError(f"{name} holds numbers, so leave out `outcome_order`.")
        if not order and len(states) <= 2:
            return ()
        ranked = self._in_order(name, order)
        if len(states) == 2 and name == self.outcome:
            ranked = tuple(state for state in ranked if state in states)
        places = np.array([*(ranked.index(state) for state in states), np.nan])
        self.values[name] = places[np.nan_to_num(self.values[name], nan=-1).astype(int)]
        if len(ranked) == 2:
            self.levels[name] = ranked
            return ()
        del self.levels[name]
        self.values[name] += 1
        steps = ", ".join(f"{state} as {place}" for place, state in enumerate(ranked, 1))
        self.warnings.append(f"{name} is counted in steps: {steps}.")
        return ranked

    def blank_odd_values(self) -> None:
        for name, values in self.values.items():
            if name in self.levels or (name in self.protected and has_few_whole_values(values)):
                continue
            if (codes := missing_codes(values)).any():
                self.warnings.append(
                    f"In {name}, {named(values[codes])} looks like a code for no answer, and was "
                    "taken as blank."
                )
                values = np.where(codes, np.nan, values)
            if (far := strays(values)).any():
                self.warnings.append(
                    f"In {name}, {named(values[far])} lies far from all other values, and was "
                    "taken as blank; correct or empty such cells."
                )
                if name == self.outcome:
                    self.strays = np.where(far, values, np.nan)
                values = np.where(far, np.nan, values)
            self.values[name] = values
            self._code_if_two_states(name)

    def recognise_codes(self, names: Sequence[str]) -> None:
        """To adjust for postcodes as a quantity would leave most of what they explain."""
        for name in dict.fromkeys(names):
            values, sides = self.values[name], [self.values[each] for each in self.protected]
            if name not in self.levels and any(jumps_about(values, side) for side in sides):
                self._code(name)
                self.warnings.append(
                    f"{name} was read as categories, since people with neighbouring values of it "
                    "are unalike, as with postcodes."
                )

    def _code(self, name: str) -> None:
        values, blank = self.values[name], np.isnan(self.values[name])
        states = np.unique(values[~blank])
        self.levels[name] = tuple(f"{state:.15g}" for state in states)
        self.values[name] = np.where(blank, np.nan, np.searchsorted(states, values))

    def _code_if_two_states(self, name: str) -> None:
        """As in yes, no and a code for no answer, or in a box that is ticked or left blank."""
        values = self.values[name]
        if (blank := np.isnan(values)).any() and len(np.unique(values[~blank])) <= 2:
            self._code(name)

    def _in_order(self, name: str, order: Sequence[str]) -> tuple[str, ...]:
        states = self.levels[name]
        if order:
            places = {folded(str(state)): place for place, state in enumerate(order)}
            if missing := [state for state in states if folded(state) not in places]:
                raise InputError(
                    f"`outcome_order` lacks {missing[0]!r}, which {name} holds; add it."
                )
            spelt = {folded(state): state for state in states}
            return tuple(spelt.get(key, str(order[place])) for key, place in places.items())
        if name in self._ordered:
            return states
        if self.numbers(name) is not None:
            return tuple(sorted(states, key=float))
        for scale in _SCALES:
            if {*map(folded, states)} <= {*map(folded, scale)}:
                return tuple(sorted(states, key=lambda s: scale.index(match_name(s, scale))))
        raise InputError(
            f"The outcome {name} has {len(states)} categories; list them from the lowest to the "
            "highest in `outcome_order`, or recode it as one category against the rest."
        )

    def _look_for_counts(self) -> None:
        numeric = [name for name in self.values if name not in self.levels]
        for name in (name for name in numeric if name not in (*self.protected, self.outcome)):
            others = {each: column for each, column in self.values.items() if each != name}
            if len(numeric) <= _MOST_NUMBERS_IN_COUNTS and looks_like_counts(
                self.values[name], others
            ):
                self.unused_counts = name
                self.warnings.append(
                    "The table looks like counts: it has one row for each mix of the other "
                    f"columns, and whole numbers in {name}. If so, add --weights {name}; as it "
                    "is, each row was taken for one person."
                )
            elif folded(name) in _COUNT_NAMES:
                self.warnings.append(f"If {name} counts people, add --weights {name}.")


def has_few_whole_values(values: Floats) -> bool:
    distinct = np.unique(values[~np.isnan(values)])
    return len(distinct) <= MOST_WHOLE_GROUPS and bool((distinct == distinct.round()).all())
