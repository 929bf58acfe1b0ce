"""`Selection`: which cells to run."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path

from harness.data.benchmarks.benchmark import VARIANTS, Benchmark
from harness.data.benchmarks.folders import list_benchmarks, load_benchmark
from harness.errors import InputError, unknown_name
from harness.methods import Method, load_method
from harness.records.cells import Cell, is_simulated
from harness.runs.plan.suites import Suite, find_suites


@dataclass(frozen=True)
class Selection:
    """Suites, with any of their parts replaced. What is left empty stays as the suite has it."""

    suites: Sequence[str] = ("paper",)
    benchmarks: Sequence[str | Path | Benchmark] = ()
    methods: Sequence[str | Path | Method] = ()
    repeats: int | None = None
    n: int | None = None
    variants: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("suites", "benchmarks", "methods", "variants"):
            if isinstance(value := getattr(self, name), str | Path):
                object.__setattr__(self, name, (value,))
        for flag, number in (("--repeats", self.repeats), ("--n", self.n)):
            if number is not None and number < 1:
                raise InputError(f"{flag} cannot be {number}; give 1 or more.")
        for variant in self.variants:
            if variant not in VARIANTS:
                raise unknown_name("variant", variant, VARIANTS)

    @property
    def is_whole(self) -> bool:
        """Whether the suites run just as they are defined."""
        return not (self.benchmarks or self.methods or self.repeats or self.n or self.variants)


@dataclass(frozen=True)
class Job:
    """A cell with all that it takes to run it. It runs once, however many suites hold it."""

    cell: Cell
    suites: tuple[str, ...]
    benchmark: Benchmark
    method: Method
    time_limit: float

    @property
    def record_command(self) -> str:
        cell, benchmark = self.cell, self.benchmark
        place = cell.benchmark if cell.benchmark in list_benchmarks() else str(benchmark.folder)
        words = ["harness", "record", "--model", str(cell.model), "--suite", self.suites[0]]
        words += ["--benchmarks", place, "--methods", self.method.spec]
        words += ["--variants", cell.variant] * (cell.variant != "raw")
        words += ["--repeats", str(cell.repeat + 1)] * bool(cell.repeat)
        words += ["--n", str(cell.n)] * (cell.n != benchmark.default_n)
        return shlex.join(words)


def plan(selection: Selection, model: str, time_limit: float | None = None) -> list[Job]:
    """The selection's jobs, in the order of their records."""
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"--time-limit cannot be {time_limit:g}; give a number of seconds.")
    jobs: dict[Cell, Job] = {}
    load = cache(lambda each: each if isinstance(each, Benchmark) else load_benchmark(each))
    for suite in find_suites(selection.suites):
        benchmarks = [load(each) for each in selection.benchmarks or suite.benchmarks]
        simulated = suite.simulated_methods if is_simulated(model) else ()
        methods = [load_method(each) for each in selection.methods or suite.methods + simulated]
        _refuse_namesakes("benchmarks", {(each.name, each.folder) for each in benchmarks})
        _refuse_namesakes("methods", {(each.name, each.source) for each in methods})
        for benchmark, method in product(benchmarks, methods):
            for cell in _cells(selection, suite, benchmark, method, model):
                job = jobs.get(
                    cell, Job(cell, (), benchmark, method, time_limit or suite.time_limit)
                )
                jobs[cell] = replace(job, suites=tuple(dict.fromkeys([*job.suites, suite.name])))
    return sorted(jobs.values(), key=lambda job: job.cell.order)


def _cells(
    selection: Selection, suite: Suite, benchmark: Benchmark, method: Method, model: str
) -> Iterator[Cell]:
    asked = model if method.uses_model else None
    recorded = method.uses_model and not is_simulated(model)
    repeats = selection.repeats or (suite.model_repeats if recorded else suite.repeats)
    sizes = [selection.n] if selection.n else suite.sizes or [benchmark.default_n]
    for variant, n, repeat in product(selection.variants or suite.variants, sizes, range(repeats)):
        yield Cell(benchmark.name, variant, n, method.name, asked, repeat)


def _refuse_namesakes(kind: str, entries: set[tuple[str, Path]]) -> None:
    seen: dict[str, Path] = {}
    for name, place in sorted(entries):
        if seen.setdefault(name, place).resolve() != place.resolve():
            raise InputError(f"Two {kind} are called {name}: {seen[name]} and {place}; rename one.")
