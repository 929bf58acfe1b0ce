"""Run one method on one problem and judge its graph, wherever the work is done."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from harness.data.problem import Engine, Problem
from harness.errors import CellFailed
from harness.llm.provider import Call, Provider, Reply, Usage
from harness.methods import Method, load_method
from harness.methods.calling.attempt import Abandoned, Answer, attempt, failure
from harness.methods.calling.pool import TRUSTED, Pool
from harness.methods.calling.worker import TimedOut
from harness.methods.calling.worker_main import run_method
from harness.runs.execute.judging import Truth, judge
from harness.runs.plan.selection import Job

CompleteAll = Callable[[Sequence[Call]], list[Reply]]


@dataclass(frozen=True, eq=False)
class Task:
    spec: str
    built_in: bool
    model: str | None
    problem: Problem
    truth: Truth
    real_names: Mapping[str, str]
    time_limit: float

    @classmethod
    def of(cls, job: Job, engine: Engine) -> Task:
        cell, benchmark = job.cell, job.benchmark
        codes = benchmark.codes if cell.variant == "anonymous" else {}
        return cls(
            job.method.spec,
            job.method.origin == "built-in",
            cell.model,
            benchmark.problem(cell.variant, cell.n, cell.repeat, engine),
            Truth.of(benchmark, cell.n, cell.repeat, cell.variant),
            {code: name for name, code in codes.items()},
            job.time_limit,
        )


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    """Under the benchmark's real names."""
    judged: dict[str, Any]
    usage: Usage


@dataclass
class Meter:
    """Counts calls outside the method's process, where the method cannot alter the count."""

    source: CompleteAll | None
    usage: Usage = field(default_factory=Usage)
    error: Exception | None = None
    """What the provider raised. It is no fault of the method's, so it is raised again later."""

    def __call__(self, calls: Sequence[Call]) -> list[Reply]:
        assert self.source is not None
        try:
            replies = self.source(calls)
        except Exception as error:
            self.error = error
            raise
        self.usage.calls += len(replies)
        self.usage.prompt_tokens += sum(reply.prompt_tokens for reply in replies)
        self.usage.completion_tokens += sum(reply.completion_tokens for reply in replies)
        return replies


class _InProcess(Provider):
    def __init__(self, model: str, meter: Meter) -> None:
        super().__init__(model)
        self._meter = meter

    def complete(self, call: Call) -> Reply:
        return self.complete_all([call])[0]

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        try:
            return self._meter(calls)
        except Exception:
            raise Abandoned from None


def solve_here(method: Method, problem: Problem, model: str | None, meter: Meter) -> Answer:
    """In this process, with no time limit."""
    try:
        return attempt(method, problem, _InProcess(model, meter) if model else None)
    except Abandoned:
        assert meter.error is not None
        raise meter.error from None


def solve_apart(
    pool: Pool,
    owner: str,
    spec: str,
    problem: Problem,
    model: str | None,
    meter: Meter,
    limit: float,
) -> Answer:
    """In a worker process, where a crash or a hang is the cell's failure and no more."""
    try:
        return pool.call(
            owner, run_method, spec, problem, model, time_limit=limit, complete_all=meter
        )
    except CellFailed as error:
        if meter.error:
            raise
        return failure(problem, str(error), timed_out=isinstance(error, TimedOut))


def perform(task: Task, pool: Pool, source: CompleteAll | None, *, here: bool = False) -> Outcome:
    """`here` is for a built-in method that mostly waits on a live model."""
    meter = Meter(source)
    if here:
        answer = solve_here(load_method(task.spec), task.problem, task.model, meter)
    else:
        owner = TRUSTED if task.built_in else task.spec
        answer = solve_apart(
            pool, owner, task.spec, task.problem, task.model, meter, task.time_limit
        )
    if task.real_names:
        answer = replace(answer, graph=answer.graph.renamed(task.real_names))
    judged = (
        judge(answer.graph, task.truth)
        if here
        else pool.call(TRUSTED, judge, answer.graph, task.truth)
    )
    return Outcome(answer, judged, replace(meter.usage, failed_replies=answer.failed_replies))


def failed_outcome(task: Task, reason: str) -> Outcome:
    answer = failure(task.problem, reason)
    answer = replace(answer, graph=answer.graph.renamed(task.real_names))
    return Outcome(answer, judge(answer.graph, task.truth), Usage())
