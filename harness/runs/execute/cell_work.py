"""Run one method on one problem and judge its graph, wherever the work is done."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from harness.data.problem import Engine, Problem
from harness.llm.provider import Usage
from harness.llm.source import Source
from harness.methods.calling.attempt import Answer, failure
from harness.methods.calling.pool import TRUSTED, Pool
from harness.methods.calling.relay import CompleteAll, Meter, ModelEdition
from harness.methods.calling.solving import PackedMethod, solve_apart, solve_here
from harness.metrics import cpdag
from harness.records.schema import Judgement
from harness.runs.execute.judging import Truth, judge
from harness.runs.plan.ceiling import CEILING
from harness.runs.plan.jobs import Job


@dataclass(frozen=True, eq=False)
class CellInputs:
    """All that another process or machine needs to compute a cell, but the model's replies."""

    method: PackedMethod
    model: ModelEdition | None
    problem: Problem
    truth: Truth
    real_names: Mapping[str, str]
    time_limit: float

    @classmethod
    def of(cls, job: Job, engine: Engine, source: Source | None = None) -> CellInputs:
        cell, benchmark = job.cell, job.benchmark
        codes = benchmark.codes if cell.variant == "anonymous" else {}
        return cls(
            PackedMethod.of(job.method),
            ModelEdition.of(source),
            benchmark.problem(cell.variant, cell.n, cell.repeat, engine),
            Truth.of(benchmark, cell.n, cell.repeat, cell.variant),
            {code: name for name, code in codes.items()},
            job.time_limit,
        )


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    """Under the benchmark's real names."""
    judged: Judgement
    usage: Usage


def perform(
    inputs: CellInputs, pool: Pool, replies: CompleteAll | None, *, here: bool = False
) -> Outcome:
    """`here` is for a built-in method that mostly waits on a live model."""
    meter = Meter(replies)
    if inputs.method.spec == CEILING.spec:
        answer = Answer(cpdag(inputs.truth.reference))
    elif here:
        answer = solve_here(inputs.method.unpack(), inputs.problem, inputs.model, meter)
    else:
        answer = solve_apart(
            pool, inputs.method, inputs.problem, inputs.model, meter, inputs.time_limit
        )
    if inputs.real_names:
        answer = replace(answer, graph=answer.graph.renamed(inputs.real_names))
    judged = (
        judge(answer.graph, inputs.truth)
        if here
        else pool.call(TRUSTED, judge, answer.graph, inputs.truth)
    )
    return Outcome(answer, judged, replace(meter.usage, failed_replies=answer.failed_replies))


def failed_outcome(inputs: CellInputs, reason: str) -> Outcome:
    answer = failure(inputs.problem, reason)
    answer = replace(answer, graph=answer.graph.renamed(inputs.real_names))
    return Outcome(answer, judge(answer.graph, inputs.truth), Usage())
