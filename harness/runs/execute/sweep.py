"""Run a selection's cells, from cassettes or from a live model, and store their records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harness.data.problem import Engine
from harness.errors import InputError, RunStopped, ServiceError
from harness.llm import LiveSettings, ModelStore
from harness.methods.calling.own_table import check_engine
from harness.methods.calling.pool import default_jobs
from harness.records.cells import Cell
from harness.records.store import read_suites, write_results
from harness.runs.execute.cell_queue import CellQueue
from harness.runs.execute.judging import card
from harness.runs.execute.overwriting import refuse_other_settings
from harness.runs.execute.resume import Finished
from harness.runs.execute.run_state import Run, left_out_notes
from harness.runs.plan.jobs import Job, Plan
from harness.runs.plan.selection import Selection
from harness.runs.plan.stored_cells import StoredCells, may_lack_cells
from harness.runs.replies.rehearsal import rehearse_all
from harness.runs.replies.sources import Sources, plan_for

if TYPE_CHECKING:
    from harness.runs.execute.cluster import Cluster

Progress = Callable[[Run], None]


@dataclass(frozen=True)
class Execution:
    """How cells are computed. None of it changes a result."""

    engine: Engine = "fast"
    jobs: int | None = None
    resume: bool = True
    scheduler: str | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        check_engine(self.engine)
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"`jobs` cannot be {self.jobs}; give 1 or more.")


def run(
    selection: Selection | None = None,
    *,
    model: str | Sequence[str] | None = None,
    live: LiveSettings | None = None,
    cassettes: str | Path | None = None,
    also_read: Sequence[Path] = (),
    out: str | Path | None = None,
    engine: Engine = "fast",
    jobs: int | None = None,
    time_limit: float | None = None,
    resume: bool = True,
    scheduler: str | None = None,
    progress: Progress | None = None,
    against: str | Path | None = None,
) -> Run:
    """Replay a selection or, with `live`, buy and record the replies that are missing.

    Args:
        selection: The cells; the paper's suite by default.
        model: A name, or several. The limits in `live` then hold for all of them together.
        live: How to reach the model. Without it nothing is sent.
        cassettes: The folder of recordings. `also_read` names others, which are only read.
        out: Where records go, also when the run is cut short.
        engine: `fast` for our searches, or `library`.
        jobs: How many cells compute at once.
        time_limit: The seconds that a method may compute on one cell.
        resume: Whether the cells that `out` holds as finished are used again.
        scheduler: A Dask scheduler's address.
        progress: Called with the `Run` about twice a second.
        against: A results folder that the run is to be compared with. Cells that a suite may
            lack then run only if that folder holds them, or ought to.

    Example:
        >>> run(Selection(benchmarks="asia", methods="empty")).records[0]["metrics"]["f1"]
        0.0
    """
    selection = selection or Selection()
    execution = Execution(engine, jobs, resume, scheduler, progress)
    sources = Sources(live, cassettes, also_read)
    plan = plan_for(selection, model, sources, time_limit)
    if against is not None and not selection.methods and may_lack_cells(plan):
        stored = StoredCells(read_suites(Path(against)), sources.has_begun)
        plan = stored.narrow(plan, only_held_suites=selection.has_all_suites)
    return run_plan(plan, sources, execution, None if out is None else Path(out))


def run_plan(plan: Plan, sources: Sources, execution: Execution, out: Path | None = None) -> Run:
    asked = dict.fromkeys(job.cell.model for job in plan.jobs if job.cell.model)
    state = Run(
        ", ".join(sorted(asked) or plan.models),
        len(plan.jobs),
        broken=plan.broken,
        unfetched=plan.unfetched,
        unavailable=plan.unavailable,
    )
    # Cells that ask no model run beside the first model's.
    groups: dict[str, list[Job]] = {model: [] for model in plan.models}
    for job in plan.jobs:
        groups[job.recording or plan.models[0]].append(job)
    for model, jobs in groups.items():  # Whatever is refused, is refused before any work.
        if asking := [job for job in jobs if job.cell.model]:
            refuse_other_settings(out, asking, sources.preview(model))
    with ExitStack() as stack:
        cluster = stack.enter_context(_cluster(execution.scheduler))
        sweep = _Sweep(state, plan.suites, execution, out, cluster)
        for benchmark in {job.cell.benchmark: job.benchmark for job in plan.jobs}.values():
            state.cards[benchmark.name] = card(benchmark)
        for model, jobs in groups.items():
            sources = sweep.run_model(model, jobs, sources)
    state.records.sort(key=lambda record: (record["suite"], Cell.of(record).order))
    state.warnings += left_out_notes(state)
    return state


def _cluster(address: str | None) -> Cluster | nullcontext[None]:
    if not address:
        return nullcontext()
    from harness.runs.execute.cluster import Cluster

    return Cluster(address)


@dataclass
class _Sweep:
    state: Run
    suites: Sequence[str]
    execution: Execution
    out: Path | None
    cluster: Cluster | None

    def run_model(self, model: str, jobs: list[Job], sources: Sources) -> Sources:
        """Returns the sources for the next model, with what is left of its limits."""
        state, out, how = self.state, self.out, self.execution
        asking = sorted({job.cell.benchmark for job in jobs if job.cell.model})
        with ExitStack() as stack:
            if store := sources.open(model) if asking else None:
                stack.enter_context(store)
                for name in asking:
                    store.cassettes_of(name)  # Meet any other recorder before money is spent.
            report = self._reporter(store)
            stages = [jobs]
            if store and store.live:
                jobs = self._rehearse(model, jobs, sources, report)
                # Suite by suite, so that a recording that is cut short leaves whole ones.
                stages = [[job for job in jobs if job.suites[0] == name] for name in self.suites]
            if out is not None:
                write_results(out, [], state.cards.values())
                stack.callback(lambda: write_results(out, state.results.records))
            finished = Finished(out, how.engine) if out is not None and how.resume else None
            size = how.jobs or default_jobs()
            queue = CellQueue(state, sources, store, self.cluster, finished, how.engine, size)
            try:
                queue.run(stages, report)
            except (RunStopped, ServiceError) as error:
                raise type(error)(f"{error} {self._what_is_complete(model, jobs)}") from None
            state.warnings += store.warnings if store else []
        return sources.after(store)

    def _what_is_complete(self, model: str, jobs: list[Job]) -> str:
        done = {Cell.of(record) for record in self.state.records}
        lacking = {suite for job in jobs if job.cell not in done for suite in job.suites}
        # A suite has no cells at all until its data are fetched.
        lacking |= set(self.suites).difference(*(job.suites for job in jobs))
        complete = [suite for suite in self.suites if suite not in lacking]
        left = [suite for suite in self.suites if suite in lacking]
        return (
            f"Complete suites of {model}: {', '.join(complete) or 'none yet'}. "
            f"Still to do: {', '.join(left) or 'nothing'}."
        )

    def _rehearse(
        self, model: str, jobs: list[Job], sources: Sources, report: Callable[[], None]
    ) -> list[Job]:
        """The longest chains of calls start first, as they decide when a recording ends."""
        # This also loads the methods' modules, which threads must not race to import.
        estimate, rehearsals = rehearse_all(jobs, model, sources, report)
        self.state.expected_calls += estimate.calls
        chains = {cell: rehearsal.longest_chain for cell, rehearsal in rehearsals.items()}
        return sorted(jobs, key=lambda job: -chains.get(job.cell, 0))

    def _reporter(self, store: ModelStore | None) -> Callable[[], None]:
        state, spent, calls = self.state, self.state.spent, self.state.new_calls

        def report() -> None:
            if store and store.live:
                state.spent = ", then ".join(filter(None, [spent, store.budget.summary()]))
                state.new_calls = calls + store.budget.calls
            if self.execution.progress:
                self.execution.progress(state)

        return report
