"""Keep the cores, a cluster and a live model busy with one model's cells."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from harness.data.problem import Engine
from harness.errors import CellFailed
from harness.llm import ModelStore
from harness.llm.recording.misses import NotRecorded
from harness.llm.source import Source
from harness.methods.calling.pool import Pool
from harness.records.schema import Record
from harness.runs.execute.cell_work import CellInputs, failed_outcome, perform
from harness.runs.execute.resume import Finished
from harness.runs.execute.run_state import Run
from harness.runs.execute.stamping import make_record
from harness.runs.plan.jobs import Job
from harness.runs.replies.sources import BegunCells, Sources
from harness.sentences import why

if TYPE_CHECKING:
    from harness.runs.execute.cluster import Cluster

_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass
class CellQueue:
    state: Run
    sources: Sources
    store: ModelStore | None
    cluster: Cluster | None
    finished: Finished | None
    engine: Engine
    size: int
    """How many cells compute at once on this machine."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self._pool = Pool(self.size)
        self._begun = (
            BegunCells(self.store.folders, self.store.banks) if self.store else BegunCells([])
        )

    def run(self, stages: Iterable[list[Job]], report: Callable[[], None]) -> None:
        """A stage ends before the next begins, and its jobs start in the order given.

        `report` is called from this thread, twice a second.
        """
        live = self.store and self.store.live
        computing = ThreadPoolExecutor(self.cluster.slots if self.cluster else self.size)
        # Twice the calls allowed, so that a slot is filled while a cell reads its last reply.
        waiting = ThreadPoolExecutor(2 * live.concurrency if live else 1)
        try:
            for jobs in stages:
                pending = {
                    (waiting if self._waits(job) else computing).submit(self._run, job)
                    for job in jobs
                }
                while pending:
                    ended, pending = wait(pending, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
                    report()
                    for future in ended:
                        future.result()
        except BaseException:
            self.state.stopping = True
            report()
            if self.cluster:
                self.cluster.stop()
            raise
        finally:
            for threads in (computing, waiting):
                threads.shutdown(wait=False, cancel_futures=True)
            if self.store:
                self.store.stop()
            self._pool.close()
            # Calls in flight are paid for, so they are waited for and stored.
            for threads in (computing, waiting):
                threads.shutdown()

    def _is_live(self, job: Job) -> bool:
        return bool(job.cell.model and self.store and self.store.live)

    def _waits(self, job: Job) -> bool:
        return self._is_live(job) and job.method.built_in

    def _may_be_left_out(self, job: Job) -> bool:
        return job.is_optional and not self._is_live(job) and job.cell not in self._begun

    def _run(self, job: Job) -> None:
        with self.sources.for_job(job, self.store) as source:
            reused = self.finished and self.finished.find(job, source)
            record = reused or self._compute(job, source)
        with self._lock:
            if record is None or self._is_by_chance(job, record):
                self.state.left_out.append(job.cell)
                self.state.total -= 1
                return
            self.state.done += 1
            self.state.reused += bool(reused)
            self.state.records += [{"suite": suite, **record} for suite in job.suites]
            if source and self.store:
                self.state.used[job.cell] = set(source.used_replies())

    def _is_by_chance(self, job: Job, record: Record) -> bool:
        """A method that was never recorded must not be ranked on the cells that need no call."""
        unasked = self._may_be_left_out(job) and not record["usage"]["calls"]
        return unasked and not self._begun.on_any_benchmark(job.cell)

    def _compute(self, job: Job, source: Source | None) -> Record | None:
        """None if it is left out. It is tried first, as other cells' cassettes may answer it."""
        if self._may_be_left_out(job) and not self._begun.any_on(job.cell.benchmark):
            return None
        inputs = CellInputs.of(job, self.engine, source)
        try:
            if self.cluster and not self._is_live(job):
                outcome = self.cluster.perform(inputs, job, source)
            else:
                replies = source.complete_all if source else None
                outcome = perform(inputs, self._pool, replies, here=self._waits(job))
        except CellFailed as error:
            if isinstance(error, NotRecorded):
                if self._may_be_left_out(job):
                    return None
                self.state.unrecorded[job.cell] = str(error)
            outcome = failed_outcome(inputs, why(error))
        record = make_record(job, outcome, source, self.engine)
        # A failure may be the machine's, such as a lack of time or memory, so it is tried again.
        if self.finished and record["status"] != "failed":
            self.finished.keep(job, source, record)
        return record
