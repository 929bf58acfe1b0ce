"""`harness replay` and `harness record`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from harness.cli import options as o
from harness.cli.flags.model_flags import ModelFlags
from harness.cli.output import note, note_all, plain, print_json
from harness.cli.parameters import with_flags
from harness.cli.progress import show_activity, show_progress
from harness.errors import CellFailed, CheckFailed, InputError

if TYPE_CHECKING:
    from harness.runs import Run, Selection
    from harness.runs.replies.estimates import RecordingEstimate


def replay(
    cells: o.SelectionFlags,
    execution: o.ExecutionFlags,
    output: o.OutputFlags,
    model: Annotated[str | None, o.text("A,B", "The recorded models; see `harness list`.")] = None,
    cassettes: o.Cassettes = None,
    check: Annotated[bool, Option("--check", help="Fail if a result is not as stored.")] = False,
    against: Annotated[Path | None, o.text("DIR", "What --check compares with.")] = None,
) -> None:
    """Run a suite from cassettes, with no key and no network, and print its tables."""
    from harness.report import check_run
    from harness.storage.locations import shipped

    chosen = cells.selection()
    settings = {"model": o.listed(model) or None, "cassettes": cassettes, **execution.keywords()}
    if not (check or against):
        return require_no_failures(_run(chosen, output, settings))
    stored = against or shipped("results")
    if output.out.resolve() == stored.resolve():
        raise InputError(f"--check would overwrite {stored}, which it checks; give another --out.")
    if not stored.is_dir():
        raise InputError(f"There is no results folder {stored}; check --against.")
    run = _run(chosen, output, settings | {"resume": False, "against": stored})
    whole = chosen.is_whole and not (run.unfetched or run.unavailable)
    if faults := [*run.broken, *check_run(run, stored, whole=whole)]:
        note_all(faults)
        raise CheckFailed(f"The results differ from {stored} in {len(faults)} places.")
    return note(f"All {run.total:,} cells are as stored.")


def record(
    model: ModelFlags,
    cells: o.SelectionFlags,
    execution: o.ExecutionFlags,
    output: o.OutputFlags,
    cassettes: o.Cassettes = None,
    dry_run: o.DryRun = False,
) -> None:
    """Run a suite on live models, and store each reply. It resumes, and never pays twice."""
    from harness.runs import estimate

    chosen, name = cells.selection(), model.required_name()
    if model.alias and len(o.listed(model.model)) > 1:
        raise InputError("--as names one model; record each of them with a command of its own.")
    names, live = o.listed(name) or [name], model.live()
    settings: dict[str, Any] = {"model": names, "live": live, "cassettes": cassettes}
    if not dry_run:
        return require_no_failures(_run(chosen, output, settings | execution.keywords()))
    settings["time_limit"] = execution.time_limit
    return print_estimate(lambda: estimate(chosen, **settings), json=output.json)


def print_estimate(estimate: Callable[[], RecordingEstimate], *, json: bool) -> None:
    with show_activity("Rehearsing with a simulated expert"):
        expected = estimate()
    if json:
        return print_json(asdict(expected) | {"warnings": [*map(with_flags, expected.warnings)]})
    return print(plain(with_flags(str(expected))))


def _run(selection: Selection, output: o.OutputFlags, settings: dict[str, Any]) -> Run:
    from harness import runs
    from harness.report import check_tables_folder, printed_tables, write_tables
    from harness.report.phrases import counted
    from harness.runs.plan.suites import find_suites

    suites = [suite.name for suite in find_suites(selection.suites)]
    check_tables_folder(output.out, suites=suites, force=output.force)
    with show_progress() as progress:
        run = runs.run(selection, out=output.out, progress=progress, **settings)
    write_tables(output.out, force=output.force)
    if output.json:
        print_json(run.records)
    else:
        print(plain(printed_tables(run.results)))
    note_all(run.warnings)
    reused = f" ({run.reused:,} finished earlier)" if run.reused else ""
    spent = f"; {run.spent}" if run.spent else ""
    note(f"{counted(run.total, 'cell')}{reused}{spent}. Records and tables are in {output.out}.")
    return run


def require_no_failures(run: Run) -> None:
    from harness.runs import Cell

    failed = {Cell.of(each): each["error"] for each in run.records if each["status"] == "failed"}
    reasons = [run.unrecorded.get(cell) or f"{cell}: {why}" for cell, why in failed.items()]
    note_all([*run.broken, *reasons])
    counts = [f"{len(failed):,} of {run.total:,} cells failed"] * bool(failed)
    counts += [f"{len(run.broken):,} of the methods could not be loaded"] * bool(run.broken)
    if counts:
        raise CellFailed(f"{' and '.join(counts)}, for the reasons above.")
