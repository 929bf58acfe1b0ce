"""Read a cell's conversation, and find the stored replies that no cell uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from harness.chat.responses import Flaw
from harness.data.benchmarks.folders import load_benchmark
from harness.errors import InputError
from harness.llm import ModelStore
from harness.llm.interaction import Interaction
from harness.llm.recording.benchmark_cassettes import BenchmarkCassettes
from harness.llm.recording.cassette import cassettes_in, read_cassette, write_cassette
from harness.llm.recording.cassette_paths import BANK_FILE, model_folder
from harness.llm.recording.model_names import other_names
from harness.methods import Method
from harness.methods.calling.describing import describe_method
from harness.methods.calling.pool import Pool
from harness.records.schema import Record
from harness.runs.execute.cell_work import CellInputs, perform
from harness.runs.execute.stamping import make_record
from harness.runs.plan.jobs import Job
from harness.runs.plan.selection import Selection
from harness.runs.replies.rehearsal import rehearse
from harness.runs.replies.sources import (
    CASSETTES,
    Sources,
    default_models,
    plan_for,
)

_CELL_NAME = re.compile(r"(.+)\.(\w+)\.n(\d+)\.r(\d+)")


def conversation(
    benchmark: str,
    method: str,
    *,
    model: str | None = None,
    variant: str = "raw",
    n: int | None = None,
    repeat: int = 0,
    cassettes: str | Path | None = None,
    time_limit: float | None = None,
) -> tuple[Record, list[Interaction]]:
    """Replay one cell: its record, and its calls in the order in which it made them.

    >>> record, calls = conversation("asia", "got-cd")
    >>> len(calls) == record["usage"]["calls"]
    True
    """
    job = _job(benchmark, method, model, variant, n, repeat, time_limit, cassettes)
    own = [job.method.source.parent / CASSETTES] * (job.method.origin == "submission")
    sources = Sources(None, cassettes, own)
    store = sources.open(job.recording) if job.recording else None
    with Pool(1) as pool, sources.for_job(job, store) as source:
        outcome = perform(
            CellInputs.of(job, "fast", source), pool, source.complete_all if source else None
        )
    used = source.used_replies() if source else {}
    return make_record(job, outcome, source, "fast"), list(used.values())


def _job(
    benchmark: str,
    method: str | Method,
    model: str | None,
    variant: str,
    n: int | None,
    repeat: int,
    time_limit: float | None,
    cassettes: str | Path | None = None,
) -> Job:
    if repeat < 0:
        raise InputError(f"There is no repeat {repeat}; repeats are numbered from 0.")
    selection = Selection(["paper"], [benchmark], [method], repeat + 1, n, [variant])
    *others, job = plan_for(selection, model, Sources(None, cassettes), time_limit).jobs
    if len(others) > repeat:
        raise InputError(f"{method} is a grid of several methods; give each parameter one value.")
    return job


@dataclass
class Unused:
    interactions: dict[Path, list[Interaction]] = field(default_factory=dict)
    """By cassette."""
    unchecked: list[Path] = field(default_factory=list)
    """Cassettes whose method or benchmark is not at hand. They are left alone."""


def prune(
    *,
    model: str | None = None,
    cassettes: str | Path | None = None,
    benchmarks: Sequence[str] = (),
    methods: Sequence[str] = (),
    refusals: bool = False,
    delete: bool = False,
    time_limit: float | None = None,
) -> Unused:
    """Replay each cassette's cell, and list or `delete` what none of them asks for.

    `benchmarks` and `methods` are the paths of those that a name alone does not load.
    `refusals` adds the refusals, and the replies that a server's settings spoilt, so that
    recording asks for them again.

    >>> prune(model="gpt-4o-mini").interactions  # doctest: +SKIP
    {}
    """
    root = Path(cassettes or CASSETTES)
    first = model or default_models(root)[0]
    if not model_folder(root, first).is_dir():
        raise InputError(f"{root} holds no cassettes of {first}; check `cassettes` and `model`.")
    models = [model] if model else [first, *other_names(first)]
    folders = [(each, f) for each in models for f in sorted(model_folder(root, each).glob("*/"))]
    places = {load_benchmark(path).name: path for path in benchmarks}
    files = {describe_method(path, time_limit).declaration.name: path for path in methods}

    @cache
    def find(spec: str) -> Method | None:
        name, bracket, parameters = spec.partition("[")
        with suppress(InputError):
            return describe_method(files.get(name, name) + bracket + parameters, time_limit)
        return None

    unused = Unused()
    with Pool(1) as pool:
        for recording, folder in folders:
            held = BenchmarkCassettes([folder])
            if delete:
                held.claim()
            try:
                store, name = ModelStore(recording, root), unquote(folder.name)
                used = {
                    path: _keys_used(path, places.get(name, name), find, store, pool, time_limit)
                    for path in cassettes_in(folder)
                }
                _sift(used, unused, refusals, delete)
            finally:
                held.release()
    return unused


def _keys_used(
    path: Path,
    benchmark: str,
    find: Callable[[str], Method | None],
    store: ModelStore,
    pool: Pool,
    time_limit: float | None,
) -> set[str] | None:
    job = None
    parts = _CELL_NAME.fullmatch(unquote(path.stem))
    if parts and (method := find(parts[1])):
        with suppress(InputError):
            job = _job(
                benchmark, method, store.model, parts[2], int(parts[3]), int(parts[4]), time_limit
            )
    if job is None:
        return None
    rehearsal = rehearse(job, store, pool)
    return rehearsal.used if rehearsal.finished else None


def _is_refusal(stored: Interaction) -> bool:
    return stored.completion is None or stored.flaw in (Flaw.PROMPT_CUT, Flaw.ONLY_THINKING)


def _sift(used: dict[Path, set[str] | None], unused: Unused, refusals: bool, delete: bool) -> None:
    # A cell may lean on a sibling's copy, so a reply stays if any cell of the benchmark reads it.
    needed = set().union(*filter(None, used.values()))
    for path, keys in used.items():
        stored = read_cassette(path)
        if keys is None and path.name != BANK_FILE:
            unused.unchecked.append(path)
        spare = {
            key: each
            for key, each in stored.items()
            if (keys is not None and key not in needed) or (refusals and _is_refusal(each))
        }
        if spare:
            unused.interactions[path] = list(spare.values())
            if delete:
                write_cassette(path, [each for key, each in stored.items() if key not in spare])
