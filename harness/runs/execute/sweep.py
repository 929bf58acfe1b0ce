"""Run a selection's cells, from cassettes or from a live model, and store their records."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from harness.data.problem import Engine
from harness.errors import CellFailed, InputError
from harness.llm import LiveSettings, ModelStore, Provider
from harness.llm.recording.cassette_provider import CassetteProvider
from harness.llm.recording.misses import NotRecorded
from harness.methods.calling.own_table import check_engine
from harness.methods.calling.pool import Pool, default_jobs
from harness.records.cells import Cell, is_simulated
from harness.records.schema import Card, Record
from harness.records.store import Results, write_results
from harness.runs.execute.cell_work import CellInputs, failed_outcome, perform
from harness.runs.execute.judging import card
from harness.runs.execute.resume import Finished
from harness.runs.execute.stamping import make_record
from harness.runs.plan.selection import Job, Selection, plan
from harness.runs.replies.expert_belief import expert_settings
from harness.runs.replies.rehearsal import estimate_jobs
from harness.runs.replies.sources import default_model, open_store, provider_for, require_recordings

if TYPE_CHECKING:
    from harness.runs.execute.cluster import Cluster

_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass
class Run:
    """A sweep's progress, and in the end its result."""

    model: str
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


def run(
    selection: Selection | None = None,
    *,
    model: str | None = None,
    live: LiveSettings | None = None,
    cassettes: str | Path | None = None,
    also_read: Sequence[Path] = (),
    out: str | Path | None = None,
    engine: Engine = "fast",
    jobs: int | None = None,
    time_limit: float | None = None,
    resume: bool = True,
    scheduler: str | None = None,
    progress: Callable[[Run], None] | None = None,
) -> Run:
    """Replay a selection or, with `live`, buy and record the replies that are missing.

    Records go to `out`, if one is given, also when the run is cut short.
    """
    check_engine(engine)
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs cannot be {jobs}; give 1 or more.")
    model = default_model(cassettes) if model is None else model
    if is_simulated(model):
        expert_settings(model)
    planned = plan(selection or Selection(), model, time_limit)
    state, size = Run(model, len(planned)), jobs or default_jobs()
    with ExitStack() as stack:
        store, cluster = None, None
        if asking := sorted({job.cell.benchmark for job in planned if job.cell.model}):
            store = open_store(model, cassettes, live, also_read)
        if store:
            stack.enter_context(store)
            if not live:
                require_recordings(store, cassettes)
            for name in asking:
                store.shelf(name)  # Meet any other recorder before money is spent.
            if live:
                # This also loads the methods' modules, which threads must not race to import.
                state.expected_calls = estimate_jobs(planned, model, live, cassettes).calls
        if scheduler:
            from harness.runs.execute.cluster import Cluster

            cluster = stack.enter_context(Cluster(scheduler))
        for benchmark in {job.cell.benchmark: job.benchmark for job in planned}.values():
            state.cards[benchmark.name] = card(benchmark)
        if out is not None:
            write_results(Path(out), [], state.cards.values())
            stack.callback(lambda: write_results(Path(out), state.results.records))
        finished = Finished(Path(out), engine) if out is not None and resume else None
        pool = stack.enter_context(Pool(size))
        _Sweep(state, store, pool, cluster, finished, engine).run(planned, size, progress)
        state.warnings = store.warnings if store else []
    state.records.sort(key=lambda record: (record["suite"], Cell.of(record).order))
    return state


@dataclass
class _Sweep:
    state: Run
    store: ModelStore | None
    pool: Pool
    cluster: Cluster | None
    finished: Finished | None
    engine: Engine
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def run(self, jobs: list[Job], size: int, progress: Callable[[Run], None] | None) -> None:
        live = self.store and self.store.live
        computing = ThreadPoolExecutor(self.cluster.slots if self.cluster else size)
        # Twice the calls allowed, so that a slot is filled while a cell reads its last reply.
        waiting = ThreadPoolExecutor(2 * live.concurrency if live else 1)
        pending: set[Future[None]] = set()
        try:
            for job in sorted(jobs, key=_longest_chain_first):
                pending.add((waiting if self._waits(job) else computing).submit(self._run, job))
            while pending:
                ended, pending = wait(pending, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
                self._report(progress)
                for future in ended:
                    future.result()
        except BaseException:
            self.state.stopping = True
            self._report(progress)
            raise
        finally:
            for threads in (computing, waiting):
                threads.shutdown(wait=False, cancel_futures=True)
            for part in (self.store, self.cluster):
                if part:
                    part.stop()
            self.pool.close()
            # Calls in flight are paid for, so they are waited for and stored.
            for threads in (computing, waiting):
                threads.shutdown()

    def _report(self, progress: Callable[[Run], None] | None) -> None:
        if self.store and self.store.live:
            self.state.spent = self.store.budget.summary()
            self.state.new_calls = self.store.budget.calls
        if progress:
            progress(self.state)

    def _is_live(self, job: Job) -> bool:
        return bool(job.cell.model and self.store and self.store.live)

    def _waits(self, job: Job) -> bool:
        return self._is_live(job) and job.method.origin == "built-in"

    def _run(self, job: Job) -> None:
        with provider_for(job, self.store) as provider:
            reused = self.finished and self.finished.find(job, provider)
            record = reused or self._compute(job, provider)
        with self._lock:
            self.state.done += 1
            self.state.reused += bool(reused)
            self.state.records += [{"suite": suite, **record} for suite in job.suites]
            if isinstance(provider, CassetteProvider):
                self.state.used[job.cell] = set(provider.used)

    def _compute(self, job: Job, provider: Provider | None) -> Record:
        task = CellInputs.of(job, self.engine, provider)
        try:
            if self.cluster and not self._is_live(job):
                outcome = self.cluster.perform(task, job, provider)
            else:
                source = provider.complete_all if provider else None
                outcome = perform(task, self.pool, source, here=self._waits(job))
        except CellFailed as error:
            if isinstance(error, NotRecorded):
                self.state.unrecorded[job.cell] = str(error)
            outcome = failed_outcome(task, str(error))
        record = make_record(job, outcome, provider, self.engine)
        # A failure may be the machine's, such as a lack of time or memory, so it is tried again.
        if self.finished and record["status"] != "failed":
            self.finished.keep(job, provider, record)
        return record


def _longest_chain_first(job: Job) -> tuple[int, int]:
    """A breadth-first walk asks one thing after another, so it decides when a recording ends."""
    steps = {"got-cd-bfs": 3, "llm-bfs": 1}.get(job.method.declaration.name, 0)
    return -steps * len(job.benchmark.graph.nodes), job.method.origin != "built-in"
