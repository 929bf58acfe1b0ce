"""Run cells without sending anything, to learn which calls they need."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.chat.identity import Identity
from harness.errors import CellFailed
from harness.llm import Call, LiveSettings, ModelStore, Reply
from harness.methods.calling.attempt import Answer, failure
from harness.methods.calling.pool import Pool
from harness.methods.calling.relay import Meter, ModelEdition
from harness.methods.calling.solving import PackedMethod, solve_apart, solve_here
from harness.records.cells import Cell
from harness.runs.plan.jobs import Job, Plan
from harness.runs.plan.selection import Selection
from harness.runs.replies.estimates import RecordingEstimate, combined
from harness.runs.replies.sources import Sources, expert_for, plan_for


@dataclass(frozen=True)
class Rehearsal:
    used: set[str]
    """The keys of the stored replies that the cell reads."""
    missing: dict[Identity, Reply]
    """The calls that it would buy, with the simulated expert's replies in their place."""
    answer: Answer
    longest_chain: int
    """How many times it would wait for the model before it could ask on."""

    @property
    def finished(self) -> bool:
        return self.answer.error is None or self.answer.used_no_reply


def rehearse(job: Job, store: ModelStore, pool: Pool) -> Rehearsal:
    cell, expert = job.cell, expert_for(job)
    expert.edition = store.edition
    missing: dict[Identity, Reply] = {}
    waits: set[int] = set()

    def stand_in(asked: Identity) -> Reply:
        return missing.setdefault(asked, expert.complete(asked.call()))

    def complete_all(calls: Sequence[Call]) -> list[Reply]:
        replies = source.complete_all(calls)
        waits.add(len(missing))
        return replies

    problem = job.benchmark.problem(cell.variant, cell.n, cell.repeat)
    with store.source(cell.benchmark, cell.name, cell.repeat) as source:
        source.stand_in = stand_in
        meter, model = Meter(complete_all), ModelEdition.of(source)
        try:
            if job.method.built_in:
                answer = solve_here(job.method, problem, model, meter)
            else:
                packed = PackedMethod.of(job.method)
                answer = solve_apart(pool, packed, problem, model, meter, job.time_limit)
        except CellFailed as error:
            answer = failure(problem, str(error))
    return Rehearsal(set(source.used), missing, answer, len(waits - {0}))


def estimate(
    selection: Selection | None = None,
    *,
    model: str | Sequence[str],
    live: LiveSettings | None = None,
    cassettes: str | Path | None = None,
    time_limit: float | None = None,
) -> RecordingEstimate:
    """What recording a selection would take, in calls, tokens and dollars.

    Nothing is sent or written: a simulated expert answers in the model's place. The arguments are
    those of `run`.

    >>> estimate(Selection(benchmarks="asia", methods="llm-pairwise"), model="gpt-4o-mini").calls
    28
    """
    sources = Sources(live or LiveSettings(), cassettes)
    return estimate_plan(plan_for(selection or Selection(), model, sources, time_limit), sources)


def estimate_plan(plan: Plan, sources: Sources) -> RecordingEstimate:
    return combined(
        [rehearse_all(plan.jobs, each, sources)[0] for each in plan.models], plan.broken
    )


def rehearse_all(
    jobs: Sequence[Job], model: str, sources: Sources, report: Callable[[], None] = lambda: None
) -> tuple[RecordingEstimate, dict[Cell, Rehearsal]]:
    """Of the jobs that ask `model`."""
    store = sources.preview(model)
    assert store is not None
    rehearsals: dict[Cell, Rehearsal] = {}
    asking = [job for job in jobs if job.recording == model]
    whole_banks: set[tuple[str, bool]] = set()
    with store, Pool(1) as pool:
        for job in asking:
            report()
            bank = job.cell.benchmark, job.cell.variant == "anonymous"
            if job.method.asks_only_bank and bank in whole_banks:
                continue  # It has nothing new to ask.
            found = rehearsals[job.cell] = rehearse(job, store, pool)
            pairs = math.perm(len(job.benchmark.graph.nodes), 2)
            if job.method.asks_only_bank and len(found.used) + len(found.missing) == pairs:
                whole_banks.add(bank)
    stored = {(cell.benchmark, key) for cell, each in rehearsals.items() for key in each.used}
    missing = {
        (cell.benchmark, asked): reply
        for cell, each in rehearsals.items()
        for asked, reply in each.missing.items()
    }
    read = sum(reply.prompt_tokens for reply in missing.values())
    written = sum(reply.completion_tokens for reply in missing.values())
    most, price = sum(asked.max_tokens for _, asked in missing), store.price
    cost, at_most = (
        round(price.of_many(len(missing), read, each), 6) if price else None
        for each in (written, most)
    )
    counts = len(asking), len(stored), len(missing), read, written
    warnings = [*store.notices, *_doubts(rehearsals)]
    return RecordingEstimate(model, *counts, cost, at_most, warnings), rehearsals


def _doubts(rehearsals: dict[Cell, Rehearsal]) -> list[str]:
    """A method that stops early in the rehearsal would ask more of a real model."""
    answers: dict[str, list[Answer]] = {}
    for cell, rehearsal in rehearsals.items():
        if rehearsal.missing or not rehearsal.finished:
            answers.setdefault(cell.method, []).append(rehearsal.answer)
    doubts = []
    for method, found in answers.items():
        errors = [each.error for each in found if each.error and not each.used_no_reply]
        if errors:
            doubts.append(
                f"{method} failed in the rehearsal, so it may need more calls. {errors[0]}"
            )
        elif unread := unread_replies(found):
            doubts.append(f"{method} {unread}, so it may need many more calls than are counted.")
    return doubts


def unread_replies(answers: Sequence[Answer]) -> str | None:
    """How a method's answers show that it made nothing of the simulated replies, if they do."""
    failed = sum(each.failed_replies for each in answers)
    usable = sum(each.usable_replies for each in answers)
    if failed and not usable:
        return "could read none of the simulated replies"
    if failed > usable:
        return f"could not read {failed} of the {failed + usable} simulated replies"
    if usable and not any(each.graph.arcs for each in answers):
        return "found no edge in any of the simulated replies"
    return None
