"""Enter a method: its file, metadata, cassettes and records, in one folder."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import __version__
from harness.errors import CheckFailed, InputError
from harness.llm import LiveSettings
from harness.methods import Method, load_method
from harness.records.cells import is_simulated
from harness.records.schema import FORMAT
from harness.records.store import SUBMISSION_FILE, read_submission, write_results
from harness.runs.execute.sweep import Run, run
from harness.runs.plan.selection import Selection
from harness.runs.replies.sources import CASSETTES
from harness.storage.atomic import write_atomic
from harness.storage.locations import shipped
from harness.submissions.conformance import check
from harness.submissions.scaffold import SUBMISSIONS


@dataclass(frozen=True)
class Submitted:
    folder: Path
    run: Run
    dropped_models: list[str]
    """Those of an earlier submission whose cassettes no longer fit the method. They are kept."""


def submit(
    method: str | Path | Method,
    *,
    model: str | None = None,
    live: LiveSettings | None = None,
    author: str | None = None,
    url: str | None = None,
    jobs: int | None = None,
    progress: Callable[[Run], None] | None = None,
) -> Submitted:
    """Check a method, run the leaderboard suite, and write `submissions/NAME/`."""
    found = load_method(method)
    if found.origin == "built-in" or found.parameters:
        raise InputError(
            f"{found.name} cannot be submitted; submit a file of your own, with its parameters as "
            "defaults."
        )
    if found.uses_model and (not model or is_simulated(model)):
        raise InputError(f"{found.name} asks a language model; name a real one with --model.")
    if faults := [fault for each in check(found) for fault in each.faults]:
        raise CheckFailed(f"{found.name} does not pass `harness check`. {faults[0]}")
    folder = SUBMISSIONS / found.name
    earlier = read_submission(folder) if (folder / SUBMISSION_FILE).exists() else {}
    _place(found, folder, earlier)
    runs = [rerun(folder, model, live=live, jobs=jobs, progress=progress)]
    if runs[0].unrecorded:
        raise CheckFailed(next(iter(runs[0].unrecorded.values())))
    others = [name for name in earlier.get("models", []) if name != model and found.uses_model]
    runs += [rerun(folder, name, jobs=jobs) for name in others]
    kept = [each for each in runs if not each.unrecorded]
    shutil.rmtree(folder / "records", ignore_errors=True)
    for each in kept:
        write_results(folder, each.records, each.cards.values())
    metadata = {
        "format": FORMAT,
        "name": found.name,
        "summary": found.summary,
        "author": author or earlier.get("author"),
        "url": url or earlier.get("url"),
        "models": sorted(each.model for each in kept if found.uses_model),
        "source_sha256": found.source_sha256,
        "harness_version": __version__,
    }
    write_atomic(
        folder / SUBMISSION_FILE, json.dumps(metadata, indent=2, ensure_ascii=False) + "\n"
    )
    return Submitted(folder, runs[0], [each.model for each in runs if each.unrecorded])


def rerun(folder: Path, model: str | None, **settings: Any) -> Run:
    """The leaderboard suite for the method in a submission's folder, on its own cassettes."""
    selection = Selection(["leaderboard"], methods=[folder / "method.py"])
    cassettes = folder / CASSETTES if model else None
    return run(
        selection, model=model, cassettes=cassettes, also_read=[shipped("cassettes")], **settings
    )


def _place(method: Method, folder: Path, earlier: dict[str, Any]) -> None:
    """Copy the file in, unless that would lose edits that were made to the copy."""
    target = folder / "method.py"
    if target.resolve() == method.source.resolve():
        return
    if target.exists() and load_method(target).source_sha256 not in (
        method.source_sha256,
        earlier.get("source_sha256"),
    ):
        raise InputError(f"{target} is another {method.name}; remove it, or rename your method.")
    write_atomic(target, method.source.read_bytes())
