"""`Run`: a sweep's progress, and in the end its result."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from harness.records.cells import Cell
from harness.records.schema import Card, Record
from harness.records.store import Results


@dataclass
class Run:
    """A sweep's progress, and in the end its result."""

    model: str
    """Several are joined with commas."""
    total: int
    records: list[Record] = field(default_factory=list)
    """One for each cell and suite."""
    cards: dict[str, Card] = field(default_factory=dict)
    done: int = 0
    reused: int = 0
    unrecorded: dict[Cell, str] = field(default_factory=dict)
    """Cells that lack a reply. They are reported as failed, and never stored."""
    used: dict[Cell, set[str]] = field(default_factory=dict)
    """The keys of the replies that each cell used."""
    spent: str = ""
    new_calls: int = 0
    expected_calls: int = 0
    warnings: list[str] = field(default_factory=list)
    stopping: bool = False
    left_out: list[Cell] = field(default_factory=list)
    """Optional cells for which the model was never asked. They are not counted in `total`."""
    broken: list[str] = field(default_factory=list)
    """Why each method that could not be loaded has no cells."""
    unfetched: list[str] = field(default_factory=list)
    """The benchmarks that have no cells because their data are not on this machine."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """The suites' methods that have no cells because a library is not installed, and why."""

    @property
    def share_done(self) -> float:
        """By calls in a recording, where cells wait for the model, and else by cells."""
        if self.expected_calls and self.done < self.total:
            return min(self.new_calls / self.expected_calls, 0.99)
        return (self.done - self.reused) / max(self.total - self.reused, 1)

    @property
    def results(self) -> Results:
        stored = [record for record in self.records if Cell.of(record) not in self.unrecorded]
        return Results(stored, self.cards)


def left_out_notes(run: Run) -> list[str]:
    """The benchmarks that lack their data and, for each model, the methods that lack cells."""
    ran = Counter((cell.model, cell.method) for cell in {Cell.of(each) for each in run.records})
    missing: dict[str | None, list[str]] = {}
    for row, count in sorted(Counter((cell.model, cell.method) for cell in run.left_out).items()):
        share = f" ({count} of {count + ran[row]} cells)" if ran[row] else ""
        missing.setdefault(row[0], []).append(row[1] + share)
    notes = [f"Left out: {name}, until `harness fetch {name}` is run." for name in run.unfetched]
    notes += [f"Left out: {why}" for why in run.unavailable.values()]
    return notes + [
        f"Left out, for lack of a recording from {model}: {', '.join(methods)}. `harness record` "
        "adds them."
        for model, methods in missing.items()
    ]
