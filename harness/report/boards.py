"""`Board`: methods that ran on the same samples, and so can be ranked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from harness.records import Results, is_simulated
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.records.schema import Record
from harness.report.statistics import mean
from harness.report.views import benchmarks_in, methods_in, models_in, title_of

Measure = Callable[[Record], float | None]


@dataclass(frozen=True)
class Board:
    title: str
    repeats: list[int]
    cells: dict[str, dict[int, list[Record]]]
    """By method and repeat, one record for each benchmark."""
    left_out: list[str]
    """Methods that have no repeat on all of the benchmarks."""

    def records(self, method: str) -> list[Record]:
        return [record for repeat in self.repeats for record in self.cells[method][repeat]]

    def by_repeat(self, method: str, measure: Measure) -> list[float | None]:
        """The mean over the benchmarks in each repeat. Repeats are the independent units."""
        return [mean(map(measure, self.cells[method][repeat])) for repeat in self.repeats]

    def is_floor(self, method: str) -> bool:
        return bool(self.records(method)[0]["floor"])

    def label(self, method: str) -> str:
        submitted = "submission" in self.records(method)[0]
        return method + " (floor)" * self.is_floor(method) + " (submitted)" * submitted


def boards(results: Results) -> Iterator[Board]:
    """For each variant and size: the methods that ask no model, then all, once for each model."""
    groups: dict[tuple[str, int, str], list[Record]] = defaultdict(list)
    for record in results.records:
        if record["suite"] == "leaderboard" and not is_simulated(record["model"]):
            apart = "" if record["benchmark"] in PAPER_BENCHMARKS else record["benchmark"]
            groups[apart, record["n"], record["variant"]].append(record)
    for (_, rows, variant), records in sorted(groups.items()):
        names = benchmarks_in(records)
        where = title_of(results, names[0]) if len(names) == 1 else f"{len(names)} benchmarks"
        for model in (None, *models_in(records)):
            who = f"With {model}" if model else "Data only"
            chosen = [record for record in records if record["model"] in (None, model)]
            if board := _board(f"{who}: {where}, {variant}, n={rows:,}", chosen, len(names)):
                yield board


def _board(title: str, records: list[Record], benchmarks: int) -> Board | None:
    found: dict[str, dict[int, list[Record]]] = {name: {} for name in methods_in(records)}
    for record in sorted(records, key=lambda record: record["benchmark"]):
        found[record["method"]].setdefault(record["repeat"], []).append(record)
    whole = {
        method: {repeat: each for repeat, each in repeats.items() if len(each) == benchmarks}
        for method, repeats in found.items()
    }
    cells = {method: repeats for method, repeats in whole.items() if repeats}
    shared = sorted(set.intersection(*map(set, cells.values()))) if cells else []
    return Board(title, shared, cells, [m for m in whole if m not in cells]) if shared else None
