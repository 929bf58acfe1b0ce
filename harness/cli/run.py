"""`harness replay` and `harness record`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from harness.cli import options as o
from harness.cli.output import JsonFlag, note, note_all, plain, print_json
from harness.cli.progress import show_progress
from harness.errors import CellFailed, CheckFailed, InputError

if TYPE_CHECKING:
    from harness.runs import Run, Selection


def replay(
    model: o.Model = None,
    suite: o.Suite = "paper",
    benchmarks: o.Benchmarks = None,
    methods: o.Methods = None,
    repeats: o.Repeats = None,
    n: o.Rows = None,
    variants: o.Variants = None,
    cassettes: o.Cassettes = None,
    out: o.Out = o.OUT,
    check: Annotated[bool, Option("--check", help="Fail if a result is not as stored.")] = False,
    against: Annotated[Path | None, o.text("DIR", "What --check compares with.")] = None,
    engine: o.Engine = "fast",
    jobs: o.Jobs = None,
    time_limit: o.TimeLimit = None,
    fresh: o.Fresh = False,
    scheduler: o.Scheduler = None,
    json: JsonFlag = False,
) -> None:
    """Run a suite from cassettes, with no key and no network, and print its tables."""
    from harness.report import check_run
    from harness.storage.locations import shipped

    chosen = o.selection(suite, benchmarks, methods, repeats, n, variants)
    check, stored = check or bool(against), against or shipped("results")
    if check and out.resolve() == stored.resolve():
        raise InputError(f"--check would overwrite {stored}, which it checks; give another --out.")
    if check and not stored.is_dir():
        raise InputError(f"There is no results folder {stored}; check --against.")
    run = _run(
        chosen,
        out,
        json,
        model=model,
        cassettes=cassettes,
        engine=engine,
        jobs=jobs,
        time_limit=time_limit,
        resume=not (fresh or check),
        scheduler=scheduler,
    )
    if not check:
        require_no_failures(run)
    elif faults := check_run(run, stored, whole=chosen.is_whole):
        note_all(faults)
        raise CheckFailed(f"The results differ from {stored} in {len(faults)} places.")
    else:
        note(f"All {run.total:,} cells are as stored.")


def record(
    model: Annotated[str, o.text("NAME", "The model, as its server names it.")],
    base_url: o.BaseUrl = None,
    suite: o.Suite = "paper",
    benchmarks: o.Benchmarks = None,
    methods: o.Methods = None,
    repeats: o.Repeats = None,
    n: o.Rows = None,
    variants: o.Variants = None,
    cassettes: o.Cassettes = None,
    out: o.Out = o.OUT,
    concurrency: o.Concurrency = 4,
    dry_run: Annotated[bool, Option("--dry-run", help="Estimate; send nothing.")] = False,
    max_cost: o.MaxCost = None,
    max_calls: o.MaxCalls = None,
    prices: o.Prices = None,
    api_key_env: o.ApiKeyEnv = None,
    temperature: o.Temperature = None,
    max_tokens: o.MaxTokens = None,
    token_field: o.TokenField = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The wait for one reply.")] = 900,
    retries: Annotated[int, Option(metavar="N", help="Further tries after a passing fault.")] = 8,
    remark: Annotated[
        str | None, Option("--note", metavar="TEXT", help="Stored with the cassettes.")
    ] = None,
    engine: o.Engine = "fast",
    jobs: o.Jobs = None,
    time_limit: o.TimeLimit = None,
    fresh: o.Fresh = False,
    scheduler: o.Scheduler = None,
    json: JsonFlag = False,
) -> None:
    """Run a suite on a live model, and store each reply. It resumes, and never pays twice."""
    from harness.runs.replies.rehearsal import estimate

    chosen = o.selection(suite, benchmarks, methods, repeats, n, variants)
    live = o.live_settings(
        temperature,
        base_url=base_url,
        api_key_env=api_key_env,
        concurrency=concurrency,
        max_cost=max_cost,
        max_calls=max_calls,
        prices=prices,
        max_tokens=max_tokens,
        token_field=token_field,
        timeout=timeout,
        retries=retries,
        note=remark,
    )
    if dry_run:
        expected = estimate(chosen, model=model, live=live, cassettes=cassettes)
        return print_json(asdict(expected)) if json else print(expected)
    run = _run(
        chosen,
        out,
        json,
        model=model,
        live=live,
        cassettes=cassettes,
        engine=engine,
        jobs=jobs,
        time_limit=time_limit,
        resume=not fresh,
        scheduler=scheduler,
    )
    return require_no_failures(run)


def _run(selection: Selection, out: Path, json: bool, **settings: Any) -> Run:
    from harness import runs
    from harness.report import printed_tables, write_tables

    with show_progress() as progress:
        run = runs.run(selection, out=out, progress=progress, **settings)
    write_tables(out)
    if json:
        print_json(run.records)
    else:
        print(plain(printed_tables(run.results)))
    note_all(run.warnings)
    reused = f" ({run.reused:,} finished earlier)" if run.reused else ""
    spent = f"; {run.spent}" if run.spent else ""
    note(f"{run.total:,} cells{reused}{spent}. Records and tables are in {out}.")
    return run


def require_no_failures(run: Run) -> None:
    from harness.runs import Cell

    failed = {Cell.of(each): each["error"] for each in run.records if each["status"] == "failed"}
    if failed:
        note_all(
            [why if cell in run.unrecorded else f"{cell}: {why}" for cell, why in failed.items()]
        )
        raise CellFailed(f"{len(failed):,} of {run.total:,} cells failed, for the reasons above.")
