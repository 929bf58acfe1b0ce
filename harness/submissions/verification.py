"""Recompute stored results and submissions from their code and cassettes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from harness.errors import InputError, unknown_name
from harness.llm.recording.cassette import cassettes_in, read_cassette
from harness.methods import load_method
from harness.records.cells import SHIPPED_MODEL, Cell, is_simulated
from harness.records.compare import differences
from harness.records.store import Results, find_submissions, load_results, read_submission
from harness.runs.execute.sweep import Run, run
from harness.runs.plan.selection import Selection
from harness.runs.plan.suites import find_suites
from harness.runs.replies.sources import CASSETTES
from harness.storage.locations import shipped
from harness.submissions.conformance import check
from harness.submissions.submitting import rerun


def project_results() -> Path:
    """`./results` in a checkout, and elsewhere the shipped results."""
    return Path("results") if Path("results", "records").is_dir() else shipped("results")


def verify(
    submissions: Sequence[str] = (),
    *,
    suites: Sequence[str] = (),
    jobs: int | None = None,
    progress: Callable[[Run], None] | None = None,
) -> list[str]:
    """What differs from a recomputation: nothing, if all is well.

    It covers the project's results and every submission, or only those that are named.
    """
    folders = {folder.name: folder for folder in find_submissions()}
    for name in submissions:
        if name not in folders:
            raise unknown_name("submission", name, folders)
    everything = not (submissions or suites)
    names = [suite.name for suite in find_suites(suites)]
    settings = {"jobs": jobs, "progress": progress}
    parts = [_results(project_results(), names, settings)] if everything or suites else []
    parts += [
        _submission(folders[name], settings) for name in (folders if everything else submissions)
    ]
    faults: list[str] = []
    for part in parts:
        try:
            for fault in part:
                faults.append(fault)
        except InputError as error:  # A file that fails its checksum is refused as it is read.
            faults.append(str(error))
    return faults


def _results(folder: Path, suites: Sequence[str], settings: dict[str, Any]) -> Iterator[str]:
    stored = load_results(folder)
    if suites:
        stored.records = [record for record in stored.records if record["suite"] in suites]
    if not stored.records:
        yield f"{folder} holds no records of these suites."
    _read_every_cassette(CASSETTES if CASSETTES.is_dir() else shipped("cassettes"))
    ran: dict[str, set[str]] = {}
    for record in stored.records:
        ran.setdefault(record["model"] or SHIPPED_MODEL, set()).add(record["suite"])
    runs = [run(Selection(sorted(names)), model=model, **settings) for model, names in ran.items()]
    yield from _compare(runs, stored)


def _submission(folder: Path, settings: dict[str, Any]) -> Iterator[str]:
    metadata, method = read_submission(folder), load_method(folder / "method.py")
    if {metadata["name"], method.name} != {folder.name}:
        yield f"{folder} holds a method of another name."
    if metadata["source_sha256"] != method.source_sha256:
        yield f"{folder / 'method.py'} has changed; run `harness submit {folder.name}` again."
        return
    models = metadata["models"] if method.uses_model else [None]
    if not models or any(map(is_simulated, models)):
        yield f"{folder} names no real model."
        return
    _read_every_cassette(folder / CASSETTES)
    yield from (f"{folder.name}: {fault}" for each in check(method) for fault in each.faults)
    yield from _compare(
        [rerun(folder, model, **settings) for model in models], load_results(folder)
    )


def _read_every_cassette(root: Path) -> None:
    for folder in sorted(root.glob("*/*/")):
        for path in cassettes_in(folder):
            read_cassette(path)


def _compare(runs: Sequence[Run], stored: Results) -> Iterator[str]:
    for each in runs:
        yield from each.unrecorded.values()
        yield from differences(each.results, stored)
    computed = {(record["suite"], Cell.of(record)) for each in runs for record in each.records}
    for record in stored.records:
        if (record["suite"], Cell.of(record)) not in computed:
            yield f"{Cell.of(record)} is stored, but is no cell of the suite {record['suite']}."
