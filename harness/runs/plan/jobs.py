"""A selection's cells, each with all that it takes to run it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path

from harness.data.benchmarks.benchmark import Benchmark
from harness.data.benchmarks.folders import load_benchmark
from harness.data.benchmarks.listing import list_benchmarks
from harness.errors import InputError
from harness.llm.recording.model_names import base_name
from harness.methods import Method
from harness.methods.builtin.peers import why_unavailable
from harness.methods.calling.describing import describe_method
from harness.methods.calling.worker import check_time_limit
from harness.methods.importing import BrokenMethod
from harness.methods.loading import MethodSpec
from harness.methods.parameters import expand_grid
from harness.records.cells import Cell, is_simulated
from harness.runs.plan.ceiling import CEILING
from harness.runs.plan.selection import Selection
from harness.runs.plan.suites import Suite, find_suites


@dataclass(frozen=True)
class Job:
    """A cell with all that it takes to run it. It runs once, however many suites hold it."""

    cell: Cell
    suites: tuple[str, ...]
    benchmark: Benchmark
    method: Method
    time_limit: float
    recording: str | None = None
    """The name whose replies it gets. A cell of the bank is filed under the model's first name."""
    optional_in: frozenset[str] = frozenset()
    """The suites that do without this cell if its model was never asked for it."""

    @property
    def is_optional(self) -> bool:
        return self.optional_in.issuperset(self.suites)

    @property
    def flags(self) -> list[str]:
        """Those that select this cell."""
        cell, benchmark = self.cell, self.benchmark
        place = cell.benchmark if cell.benchmark in list_benchmarks() else str(benchmark.folder)
        words = ["--suite", self.suites[0], "--benchmarks", place, "--methods", self.method.spec]
        words += ["--variants", cell.variant] * (cell.variant != "raw")
        words += ["--repeats", str(cell.repeat + 1)] * bool(cell.repeat)
        words += ["--n", str(cell.n)] * (cell.n not in (0, benchmark.default_n))
        return words


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    """In the order of their records."""
    models: Sequence[str]
    broken: list[str] = field(default_factory=list)
    """Why each method that could not be loaded has no cells."""
    unfetched: list[str] = field(default_factory=list)
    """The benchmarks that have no cells because their data are not on this machine."""
    suites: Sequence[str] = ()
    """In the order in which they were named."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """The suites' methods that have no cells because a library is not installed, and why."""


def make_plan(
    selection: Selection,
    models: Sequence[str],
    time_limit: float | None = None,
    *,
    partial: bool = False,
) -> Plan:
    """With `partial`, as with the suite `all`, any suite may lack recordings or fetched data."""
    check_time_limit(time_limit)
    partial = partial or selection.has_all_suites
    broken: list[BrokenMethod] = []
    named = list(_load_methods(selection.methods, time_limit, broken))
    if broken and not named:
        raise broken[0]
    jobs: dict[Cell, Job] = {}
    unfetched: list[str] = []
    unavailable: dict[str, str] = {}
    load = cache(lambda each: each if isinstance(each, Benchmark) else load_benchmark(each))
    suites = find_suites(selection.suites)
    for suite, model in product(suites, models):
        benchmarks = [load(each) for each in selection.benchmarks or suite.benchmarks]
        if partial and not selection.benchmarks and not suite.names_only:
            unfetched += [each.name for each in benchmarks if not each.has_data]
            benchmarks = [each for each in benchmarks if each.has_data]
        own = suite.methods + suite.simulated_methods * is_simulated(model)
        if not named:
            unavailable |= {name: why for name in own if (why := why_unavailable(name))}
        available = [name for name in own if name not in unavailable]
        methods = named or list(_load_methods(available, time_limit, broken))
        _refuse_namesakes("benchmarks", {(each.name, each.folder) for each in benchmarks})
        _refuse_namesakes("methods", {(each.name, each.source) for each in methods})
        for benchmark, method in product(benchmarks, methods):
            may_lack = partial or suite.partial or method.name in suite.later_methods
            optional = may_lack and not named and not is_simulated(model)
            for cell in _cells(selection, suite, benchmark, method, model):
                if cell.n:
                    benchmark.require_data()
                limit = time_limit or suite.time_limit
                new = Job(cell, (), benchmark, method, limit, cell.model and model)
                jobs[cell] = _in_suite(jobs.get(cell, new), suite.name, optional)
    ordered = sorted(jobs.values(), key=lambda job: job.cell.order)
    reasons = list(dict.fromkeys(map(str, broken)))
    named_suites = [each.name for each in suites]
    return Plan(ordered, models, reasons, sorted(set(unfetched)), named_suites, unavailable)


def _load_methods(
    specs: Sequence[MethodSpec], time_limit: float | None, broken: list[BrokenMethod]
) -> Iterator[Method]:
    for given in specs:
        for spec in expand_grid(given) if isinstance(given, str) else [given]:
            try:
                yield CEILING if spec == CEILING.name else describe_method(spec, time_limit)
            except BrokenMethod as error:
                broken.append(error)


def _cells(
    selection: Selection, suite: Suite, benchmark: Benchmark, method: Method, model: str
) -> Iterator[Cell]:
    # No edition governs the bank, so its cells are the same for all of a model's recordings.
    asked = base_name(model) if method.asks_only_bank else model if method.uses_model else None
    recorded = method.uses_model and not (method.asks_only_bank or is_simulated(model))
    repeats = selection.repeats or (suite.model_repeats if recorded else suite.repeats)
    usual = 0 if suite.names_only and not method.uses_data else benchmark.default_n
    sizes = selection.sizes or suite.sizes or [usual]
    for variant, n, repeat in product(selection.variants or suite.variants, sizes, range(repeats)):
        yield Cell(benchmark.name, variant, n, method.name, asked, repeat)


def _in_suite(job: Job, suite: str, optional: bool) -> Job:
    optional_in = job.optional_in | {suite} if optional and job.cell.model else job.optional_in
    return replace(job, suites=tuple(dict.fromkeys([*job.suites, suite])), optional_in=optional_in)


def _refuse_namesakes(kind: str, entries: set[tuple[str, Path]]) -> None:
    seen: dict[str, Path] = {}
    for name, place in sorted(entries):
        if seen.setdefault(name, place).resolve() != place.resolve():
            raise InputError(f"Two {kind} are called {name}: {seen[name]} and {place}; rename one.")
