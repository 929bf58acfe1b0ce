"""Enter a method: its files, metadata, cassettes and records, in one folder."""

from __future__ import annotations

import json
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness import __version__
from harness.errors import CheckFailed, InputError
from harness.llm import LiveSettings
from harness.methods import Method
from harness.methods.calling.describing import describe_method
from harness.methods.loading import MethodSpec
from harness.methods.source_files import MAIN_FILE, file_sha256
from harness.records.cells import is_simulated
from harness.records.schema import FORMAT, SubmissionInfo
from harness.records.store import SUBMISSION_FILE, read_submission, write_results
from harness.runs.execute.sweep import Progress, Run, run
from harness.runs.plan.selection import Selection
from harness.runs.replies.sources import CASSETTES
from harness.storage.atomic import write_atomic
from harness.storage.locations import shipped
from harness.submissions.conformance import check, probe_method
from harness.submissions.requirements import read_requirements, require_installed
from harness.submissions.scaffold import SUBMISSIONS
from harness.submissions.undefined_names import undefined_names


@dataclass(frozen=True)
class Submitted:
    folder: Path
    run: Run
    dropped_models: list[str]
    """Those of an earlier submission whose cassettes no longer fit the method. They are kept."""
    warnings: list[str] = field(default_factory=list)
    """What the checks could not test."""


def submit(
    method: MethodSpec,
    *,
    model: str | None = None,
    live: LiveSettings | None = None,
    author: str | None = None,
    url: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    time_limit: float | None = None,
) -> Submitted:
    """Check a method, run the leaderboard suite, and write `submissions/NAME/`.

    Args:
        method: A submission's name, or a method's file or folder.
        model: The language model, if the method asks one. `live` says how to reach it.
        author: Shown with the method's row, as is `url`.
        jobs: How many cells compute at once.
        progress: Called with the `Run` as it goes.
        time_limit: The seconds that the method may compute on one cell.

    Example:
        >>> submit("my-method", author="A. Name").folder  # doctest: +SKIP
        PosixPath('submissions/my-method')
    """
    found = describe_method(method, time_limit)
    if found.built_in or found.origin == "script" or found.parameters:
        raise InputError(
            f"{found.name} cannot be submitted; submit a file or a folder of your own, with its "
            "parameters as defaults."
        )
    if found.uses_model and (not model or is_simulated(model)):
        raise InputError(f"{found.name} asks a language model; name a real one with --model.")
    if found.is_folder:
        require_installed(found.source.parent)
    folder, files = SUBMISSIONS / found.name, {MAIN_FILE: found.source, **found.helper_files}
    warnings = _check_a_copy(found, files, time_limit)
    earlier = read_submission(folder) if (folder / SUBMISSION_FILE).exists() else None
    _place(files, folder, earlier)
    placed, how = _moved_to(folder, found), {"jobs": jobs, "time_limit": time_limit}
    runs = [rerun(folder, model, placed, live=live, progress=progress, **how)]
    if runs[0].unrecorded:
        raise CheckFailed(next(iter(runs[0].unrecorded.values())))
    others = earlier["models"] if earlier and found.uses_model else []
    runs += [rerun(folder, name, placed, **how) for name in others if name != model]
    kept = [each for each in runs if not each.unrecorded]
    shutil.rmtree(folder / "records", ignore_errors=True)
    for each in kept:
        write_results(folder, each.records, each.cards.values())
    info: SubmissionInfo = {
        "format": FORMAT,
        "name": found.name,
        "summary": found.summary,
        "author": author or (earlier["author"] if earlier else None),
        "url": url or (earlier["url"] if earlier else None),
        "models": sorted(each.model for each in kept if found.uses_model),
        "source_sha256": found.source_sha256,
        "files": {name: file_sha256(path) for name, path in placed.helper_files.items()},
        "requirements": read_requirements(folder),
        "harness_version": __version__,
    }
    write_atomic(folder / SUBMISSION_FILE, json.dumps(info, indent=2, ensure_ascii=False) + "\n")
    return Submitted(folder, runs[0], [each.model for each in runs if each.unrecorded], warnings)


def rerun(folder: Path, model: str | None, method: Method | None = None, **settings: Any) -> Run:
    """The leaderboard suite for the method in a submission's folder, on its own cassettes."""
    selection = Selection(["leaderboard"], methods=[method or folder])
    cassettes = folder / CASSETTES if model else None
    return run(
        selection, model=model, cassettes=cassettes, also_read=[shipped("cassettes")], **settings
    )


def _moved_to(folder: Path, method: Method) -> Method:
    return replace(method, origin="file", source=folder.resolve() / MAIN_FILE, is_folder=True)


def _check_a_copy(method: Method, files: dict[str, Path], time_limit: float | None) -> list[str]:
    """Others will have the copy alone, so it is tested away from the files that lay around it."""
    with tempfile.TemporaryDirectory(prefix="harness-submit-") as elsewhere:
        for name, path in files.items():
            write_atomic(Path(elsewhere, method.name, name), path.read_bytes())
        copy = _moved_to(Path(elsewhere, method.name), method)
        checks = probe_method(copy, time_limit, Path(elsewhere))
    faults = [*undefined_names(method), *(fault for each in checks for fault in each.faults)]
    if faults and all(each.passed for each in check(method, time_limit)):
        raise CheckFailed(
            f"{method.name} works where it is, and a copy of it does not. {faults[0].rstrip('.')}. "
            "Put all that it reads in one folder with method.py, open those files through "
            "Path(__file__).parent, and submit the folder."
        )
    if faults:
        raise CheckFailed(f"{method.name} does not pass `harness check`. {faults[0]}")
    return [warning for each in checks for warning in each.warnings]


def _place(files: dict[str, Path], folder: Path, earlier: SubmissionInfo | None) -> None:
    """Copy the files in, unless that would lose edits that were made to the copies."""
    if (folder / MAIN_FILE).resolve() == files[MAIN_FILE].resolve():
        return
    submitted = {MAIN_FILE: earlier["source_sha256"], **earlier.get("files", {})} if earlier else {}
    there = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    sums = {name: file_sha256(there[name]) for name in {*files, *submitted} & set(there)}
    for name in sorted(sums.keys() & files.keys()):
        if sums[name] not in (file_sha256(files[name]), submitted.get(name)):
            raise InputError(
                f"{folder / name} is not what was last submitted, and would be lost; remove it, "
                "or rename your method."
            )
    for name, path in files.items():
        write_atomic(folder / name, path.read_bytes())
    for name in sums.keys() - files.keys():
        if sums[name] == submitted[name]:
            there[name].unlink()
