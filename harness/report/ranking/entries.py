"""`Entry`: one method with one model, which is a row of a board."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from harness.errors import InputError
from harness.methods.loading import built_in_names, load_method
from harness.methods.registry import Method
from harness.records import Results
from harness.records.schema import Record

KINDS = {
    "data": "Data only",
    "model": "Model only",
    "hybrid": "Model and data",
    "floor": "Floor",
    "ceiling": "Ceiling",
}


@dataclass(frozen=True)
class Entry:
    method: str
    model: str | None
    kind: str = field(default="data", compare=False)
    """A key of `KINDS`."""
    summary: str = field(default="", compare=False)
    submitted: bool = field(default=False, compare=False)

    @property
    def competes(self) -> bool:
        return self.kind not in ("floor", "ceiling")

    @property
    def spec(self) -> str:
        """As `harness compare` takes it."""
        return f"{self.method}@{self.model}" if self.model else self.method

    @property
    def label(self) -> str:
        """The method's name, with what sets it apart."""
        mark = "" if self.competes else f" ({self.kind})"
        return self.method + mark + " (submitted)" * self.submitted

    def __str__(self) -> str:
        return f"{self.method} with {self.model}" if self.model else self.method


def entry_of(record: Record, results: Results) -> Entry:
    submission = results.submissions.get(record.get("submission", ""))
    built_in = _built_in(record)
    summary = built_in.summary if built_in else record["stamp"].get("summary", "")
    if submission:
        summary = submission["summary"]
    elif record.get("ceiling"):
        summary = "The reference graph, undirected wherever data cannot tell the direction."
    kind = "data" if not record["model"] else "hybrid" if reads_data(record) else "model"
    kind = "ceiling" if record.get("ceiling") else "floor" if record["floor"] else kind
    return Entry(record["method"], record["model"], kind, str(summary), bool(submission))


def by_entry(records: Iterable[Record], results: Results) -> dict[Entry, list[Record]]:
    groups: dict[tuple[str, str | None], list[Record]] = {}
    for record in records:
        groups.setdefault((record["method"], record["model"]), []).append(record)
    return {entry_of(group[-1], results): group for group in groups.values()}


def reads_data(record: Record) -> bool:
    """True also where a record of release 0.1 does not say."""
    built_in = _built_in(record)
    return built_in.uses_data if built_in else record["stamp"].get("uses_data", True)


def _built_in(record: Record) -> Method | None:
    return None if "source_sha256" in record["stamp"] else _built_in_called(record["method"])


@cache
def _built_in_called(name: str) -> Method | None:
    """Any other name is left unloaded, since a report must not run a user's code."""
    if name.partition("[")[0] not in built_in_names():
        return None
    try:
        return load_method(name)
    except InputError:  # Its parameters are those of another version.
        return None
