"""`Board`: the records of one variant and size, on benchmarks that are averaged together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.records import Results, is_simulated
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.records.ranked_suites import RANKED_SUITES
from harness.records.schema import Record
from harness.report.measures import Measure
from harness.report.phrases import counted, listed
from harness.report.ranking.entries import Entry, by_entry, reads_data
from harness.report.statistics import Paired
from harness.report.views import benchmarks_in, is_current, title_of

_SCALES = ("standardised", "raw")


@dataclass(frozen=True, eq=False)
class Board:
    results: Results
    suite: str
    variant: str
    benchmarks: tuple[str, ...]
    runs: dict[Entry, dict[tuple[str, int], Record]]
    """By benchmark and repeat. One benchmark and repeat is the same sample for every entry."""

    @cached_property
    def whole(self) -> dict[Entry, dict[int, list[Record]]]:
        """The repeats that an entry ran on every benchmark. An entry with none is absent."""
        found: dict[Entry, dict[int, list[Record]]] = defaultdict(dict)
        for entry, runs in self.runs.items():
            for repeat in sorted({repeat for _, repeat in runs}):
                if all((name, repeat) in runs for name in self.benchmarks):
                    found[entry][repeat] = [runs[name, repeat] for name in self.benchmarks]
        return dict(found)

    @property
    def incomplete(self) -> dict[Entry, list[str]]:
        """The entries that cannot be ranked, with the benchmarks that each has."""
        return {
            entry: benchmarks_in(runs.values())
            for entry, runs in self.runs.items()
            if entry not in self.whole
        }

    @property
    def scope(self) -> str:
        names = [title_of(self.results, name) for name in self.benchmarks]
        return counted(len(names), "benchmark") if names[2:] else listed(names)

    @property
    def sizes(self) -> list[int]:
        return sorted({record["n"] for runs in self.runs.values() for record in runs.values()})

    @property
    def rows(self) -> str:
        return listed(f"{size:,}" for size in self.sizes) + " rows"

    @property
    def title(self) -> str:
        suite = (
            "" if self.suite == "leaderboard" else f"{RANKED_SUITES.get(self.suite, self.suite)}: "
        )
        return f"{suite}{self.scope}, {self.variant}, {self.rows}"

    def on(self, *benchmarks: str) -> Board:
        runs = {
            entry: {key: record for key, record in runs.items() if key[0] in benchmarks}
            for entry, runs in self.runs.items()
        }
        return replace(self, benchmarks=benchmarks, runs={e: r for e, r in runs.items() if r})

    def records(self, entry: Entry) -> list[Record]:
        return [record for records in self.whole[entry].values() for record in records]

    def by_repeat(self, entry: Entry, measure: Measure) -> list[float]:
        """The mean over the benchmarks in each repeat. Repeats are the independent units."""
        means = (measure.over(records) for records in self.whole.get(entry, {}).values())
        return [value for value in means if value is not None]

    def paired(self, first: Entry, second: Entry, measure: Measure) -> Paired | None:
        """On the samples where both have the measure. None if they share no whole repeat."""
        ours, theirs = self.whole.get(first, {}), self.whole.get(second, {})
        means = []
        for repeat in sorted(ours.keys() & theirs.keys()):
            pairs = zip(map(measure, ours[repeat]), map(measure, theirs[repeat]), strict=True)
            both = [(a, b) for a, b in pairs if a is not None and b is not None]
            if both and not (measure.needs_every_cell and len(both) < len(self.benchmarks)):
                means.append([sum(side) / len(both) for side in zip(*both, strict=True)])
        return Paired.of(*zip(*means, strict=True)) if means else None


def boards(results: Results) -> Iterator[Board]:
    """Every board that is ranked, the front one first. A user's own benchmark gets its own."""
    real = [record for record in results.records if not is_simulated(record["model"])]
    for suite in RANKED_SUITES:
        groups: dict[str, list[Record]] = defaultdict(list)
        for record in real:
            if record["suite"] == suite:
                own = suite == "leaderboard" and record["benchmark"] not in PAPER_BENCHMARKS
                groups[record["benchmark"] * own].append(record)
        for _, records in sorted(groups.items()):
            yield from boards_of(results, records, paper_cells(real, suite))


def paper_cells(records: Sequence[Record], suite: str) -> list[Record]:
    """The paper suite's cells are the leaderboard's first repeat, so they stand there too."""
    if suite != "leaderboard":
        return []
    return [each for each in records if each["suite"] == "paper" and "[" not in each["method"]]


def boards_of(
    results: Results, records: Sequence[Record], spare: Sequence[Record] = ()
) -> Iterator[Board]:
    """A board for each size and variant among one suite's `records`. `spare` ones fill gaps."""

    def size(record: Record) -> int:
        """0 for a benchmark's usual size, which differs from one benchmark to another."""
        card = results.cards.get(record["benchmark"])
        return 0 if card and card["n"] == record["n"] else record["n"]

    current = [record for record in records if is_current(results, record)]
    extra = [record for record in spare if is_current(results, record)]
    kinds = {
        (size(each), each["variant"] != _SCALES[0], each["variant"] != "raw", each["variant"])
        for each in current
    }
    for rows, *_, variant in sorted(kinds):
        names = benchmarks_in(r for r in current if (size(r), r["variant"]) == (rows, variant))
        fitting = [
            record
            for record in (*extra, *current)
            if size(record) == rows
            and record["benchmark"] in names
            and _stands_for(record, variant, results)
        ]
        fitting.sort(key=lambda record: record["variant"] == variant)  # The last one counts.
        runs = {
            entry: {(record["benchmark"], record["repeat"]): record for record in group}
            for entry, group in by_entry(fitting, results).items()
        }
        yield Board(results, current[0]["suite"], variant, tuple(names), runs)


def _stands_for(record: Record, variant: str, results: Results) -> bool:
    """Standardising changes nothing for categories, or for a method that reads no data."""
    if record["variant"] == variant:
        return True
    if record["variant"] not in _SCALES or variant not in _SCALES:
        return False
    card = results.cards.get(record["benchmark"])
    return not reads_data(record) or bool(card and len(card["discrete"]) == len(card["nodes"]))
