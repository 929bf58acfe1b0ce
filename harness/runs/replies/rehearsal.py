"""Run cells without sending anything, to learn which calls they need."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from harness.errors import CellFailed
from harness.llm import Call, LiveSettings, ModelStore, Reply
from harness.llm.interaction import Identity
from harness.llm.live.prices import find_price
from harness.llm.recording.choosing import choose_overrides
from harness.methods.calling.pool import Pool
from harness.methods.calling.relay import Meter, ModelEdition
from harness.methods.calling.solving import PackedMethod, solve_apart, solve_here
from harness.runs.plan.selection import Job, Selection, plan
from harness.runs.replies.sources import CASSETTES, expert_for


@dataclass(frozen=True)
class Rehearsal:
    used: set[str]
    """The keys of the stored replies that the cell reads."""
    missing: dict[Identity, Reply]
    """The calls that it would buy, with the simulated expert's replies in their place."""
    finished: bool


def rehearse(job: Job, store: ModelStore, pool: Pool) -> Rehearsal:
    cell, expert = job.cell, expert_for(job)
    missing: dict[Identity, Reply] = {}

    def stand_in(asked: Identity) -> Reply:
        call = Call(asked.prompt, None, 0, asked.max_tokens, asked.sample, asked.attempt)
        return missing.setdefault(asked, expert.complete(call))

    problem = job.benchmark.problem(cell.variant, cell.n, cell.repeat)
    with store.provider(cell.benchmark, cell.name, cell.repeat) as provider:
        provider.stand_in = stand_in
        meter, model = Meter(provider.complete_all), ModelEdition.of(provider)
        try:
            if job.method.origin == "built-in":
                answer = solve_here(job.method, problem, model, meter)
            else:
                packed = PackedMethod.of(job.method)
                answer = solve_apart(pool, packed, problem, model, meter, job.time_limit)
            finished = answer.error is None or bool(answer.failed_replies)
        except CellFailed:
            finished = False
    return Rehearsal(set(provider.used), missing, finished)


@dataclass(frozen=True)
class Estimate:
    """Tokens are counted at four characters each, on replies as long as a right answer."""

    model: str
    cells: int
    stored_calls: int
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    """US dollars; None for a model with no price."""
    cost_at_most: float | None
    """If each of those replies ran on to its token limit."""

    def __str__(self) -> str:
        cost = f"No price is known for {self.model}; give one with --prices."
        if self.cost is not None:
            cost = (
                f"About ${self.cost:.2f}, or ${self.cost_at_most:.2f} if every reply ran on to its "
                "token limit."
            )
        return (
            f"{self.cells:,} cells need about {self.calls:,} new calls; {self.stored_calls:,} are "
            f"stored.\nAbout {self.prompt_tokens:,} prompt tokens and {self.completion_tokens:,} "
            f"completion tokens.\n{cost}"
        )


def estimate(
    selection: Selection | None = None,
    *,
    model: str,
    live: LiveSettings | None = None,
    cassettes: str | Path | None = None,
) -> Estimate:
    """What recording a selection would take. Nothing is sent or written."""
    planned = plan(selection or Selection(), model)
    return estimate_jobs(planned, model, live or LiveSettings(), cassettes)


def estimate_jobs(
    planned: list[Job], model: str, live: LiveSettings, cassettes: str | Path | None
) -> Estimate:
    price = find_price(model, live.prices)
    jobs = [job for job in planned if job.cell.model]
    stored: set[tuple[str, str]] = set()
    missing: dict[tuple[str, Identity], Reply] = {}
    with ModelStore(model, cassettes or CASSETTES) as store, Pool(1) as pool:
        store.overrides = choose_overrides(store.manifest, live)
        for job in jobs:
            rehearsal, benchmark = rehearse(job, store, pool), job.cell.benchmark
            stored |= {(benchmark, key) for key in rehearsal.used}
            missing |= {(benchmark, asked): reply for asked, reply in rehearsal.missing.items()}
    read = sum(reply.prompt_tokens for reply in missing.values())
    written = sum(reply.completion_tokens for reply in missing.values())
    most = sum(asked.max_tokens for _, asked in missing)
    costs = (round(price.of(read, each), 6) if price else None for each in (written, most))
    return Estimate(model, len(jobs), len(stored), len(missing), read, written, *costs)
