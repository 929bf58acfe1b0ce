"""Whether records that were just computed are the ones that were stored."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, Set
from typing import Any, Protocol

from harness.llm.recording.model_names import base_name
from harness.metrics.registry import AUDIT_VERSION, versions
from harness.records.cells import Cell
from harness.records.migrate import audit_version, has_outdated_audit, migrated
from harness.records.same_sentence import same_sentence, unmatched
from harness.records.schema import Card, Record, asks_only_bank
from harness.records.store import Results
from harness.sentences import Sentence

# Another processor may round the last stored digit the other way.
_LAST_DIGIT = {"rel_tol": 2e-8, "abs_tol": 1.5e-6}
_LONGEST_VALUE = 80
# Both engines must give the same record. The rest follows from what is compared, by rules that
# may change: prices, the newest reader, the metrics' definitions.
_FREE_TO_DIFFER = frozenset(
    {
        "stamp.engine",
        "stamp.metric_versions",
        "submission",
        "usage.cost",
        "calls",
        "reader_warnings",
    }
)
# Of a record or a card. Caveats are prose, and a checksum covers what they speak of.
_NO_RESULT = ("format", "caveats")


class Computed(Protocol):
    """What a finished run holds, as far as a comparison needs it."""

    records: list[Record]
    cards: dict[str, Card]

    @property
    def unrecorded(self) -> Mapping[Cell, str]: ...

    @property
    def results(self) -> Results: ...


def differences(ours: Results, stored: Results, *, whole: bool = False) -> list[str]:
    """One sentence for each cell or benchmark that differs.

    A stored entry is compared on the fields that it holds, so a newer field is no difference.
    `whole` says that `ours` should hold every stored cell of its suites and models.
    """
    expected = {(record["suite"], Cell.of(record)): record for record in stored.records}
    found = []
    for name, card in ours.cards.items():
        if name in stored.cards and (fault := next(_card_faults(card, stored.cards[name]), None)):
            found.append(f"The benchmark {name} differs: {fault}.")
        elif name not in stored.cards:
            found.append(f"The benchmark {name} has no stored card.")
    for record in ours.records:
        cell = Cell.of(record)
        other = expected.pop((record["suite"], cell), None)
        if other is None:
            found.append(f"{cell} has no stored record in the suite {record['suite']}.")
        elif fault := next(_record_faults(record, other, ours.cards), None):
            found.append(f"{cell} differs: {fault}.")
    if whole:
        ran = {(record["suite"], record["model"]) for record in ours.records}
        # A model's first recording lends its bank to the others, and so joins their runs in part.
        ran -= {(suite, base_name(m)) for suite, m in ran if m and m != base_name(m)}
        found += [
            f"{cell} is stored in the suite {suite}, which has no such cell."
            for suite, cell in expected
            if (suite, cell.model) in ran
        ]
    return found


def _card_faults(ours: Card, stored: Card) -> Iterator[str]:
    return _faults(ours, stored, "", _by_order(ours, stored))


def _by_order(ours: Record | Card, stored: Record | Card) -> set[str]:
    """What an earlier release left to the variables' order, even in the audit of a DAG."""
    now, then = ("reordered" in (each["audit"] or {}) for each in (ours, stored))
    effects = (f"fidelity.{name}" for name in ("sign_right", "effect_error", "mass_ratio"))
    return {"audit", *effects} if now and not then else set()


def _record_faults(ours: Record, stored: Record, cards: Mapping[str, Card]) -> Iterator[str]:
    ours, stored = migrated(ours, cards), migrated(stored, cards)
    stated, current = stored["stamp"].get("metric_versions", {}), versions("fidelity")
    # Only a version that once existed is excused, or a record could hide a poor score behind any.
    revised = (name for name, now in current.items() if stated.get(name, 1) in range(1, now))
    unknown = {f"fidelity.{name}" for name in revised}
    if asks_only_bank(stored["stamp"]):
        unknown.add("stamp.edition")
    if audit_version(stored) in range(1, AUDIT_VERSION):
        unknown |= _by_order(ours, stored)
        if has_outdated_audit(stored):
            held = (name for name, now in current.items() if stated.get(name, 1) == now)
            unknown |= {"audit", *(f"fidelity.{name}" for name in held)}
    return _faults(ours, stored, "", _FREE_TO_DIFFER | unknown)


def _faults(ours: Any, stored: Any, place: str, skipped: Set[str] = frozenset()) -> Iterator[str]:
    if place in skipped or place in _NO_RESULT:
        return
    if isinstance(ours, Sentence):
        if not same_sentence(ours, stored):
            yield f"{place} is {ours!r}, and {stored!r} is stored"
    elif place in ("warnings", "audit.warnings") and type(ours) is type(stored) is list:
        yield from (f"{place} {fault}" for fault in unmatched(ours, stored))
    elif isinstance(ours, dict) and isinstance(stored, dict):
        for key in stored:
            yield from _faults(
                ours.get(key), stored.get(key), f"{place}.{key}".lstrip("."), skipped
            )
    elif isinstance(ours, list) and isinstance(stored, list):
        if len(ours) != len(stored):
            yield f"{place} has {len(ours)} entries, and {len(stored)} are stored"
        for index, (first, second) in enumerate(zip(ours, stored, strict=False)):
            yield from _faults(first, second, f"{place}[{index}]")
    elif type(ours) is float and type(stored) is float:
        if not math.isclose(ours, stored, **_LAST_DIGIT):
            yield f"{place} is {ours}, and {stored} is stored"
    elif ours != stored:
        shown = [json.dumps(value, ensure_ascii=False)[:_LONGEST_VALUE] for value in (ours, stored)]
        yield f"{place} is {shown[0]}, and {shown[1]} is stored"
