"""`harness new-method`, `check`, `submit` and `verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from harness.cli import options as o
from harness.cli.output import JsonFlag, note, note_all, plain, print_json, split_names
from harness.cli.progress import show_progress
from harness.cli.run import require_no_failures
from harness.errors import CheckFailed

Name = Annotated[str, Argument(help="A method's name or file.")]


def new_method(
    name: Annotated[str, Argument(help="Letters a-z, digits and hyphens.")],
    llm: Annotated[bool, Option("--llm", help="Start from a method that asks a model.")] = False,
) -> None:
    """Write a working method to submissions/NAME/method.py."""
    from harness import submissions

    print(submissions.new_method(name, llm=llm))
    note(f"Edit it, then run `harness check {name}`.")


def check(name: Name, time_limit: o.TimeLimit = None, json: JsonFlag = False) -> None:
    """Test that a method keeps the rules. It calls no model."""
    from harness import submissions

    checks = submissions.check(name, time_limit)
    if json:
        print_json([asdict(each) for each in checks])
    else:
        # The later probes need a graph, so without one they say nothing.
        for each in (each for each in checks if checks[0].passed or not each.passed):
            print(f"{'pass' if each.passed else 'FAIL'}  {each.description}")
            for fault in each.faults:
                print(plain(f"      {fault}"))
    if failed := sum(not each.passed for each in checks):
        raise CheckFailed(f"{name} fails {failed} of the {len(checks)} checks.")


def submit(
    name: Name,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    concurrency: o.Concurrency = 4,
    max_cost: o.MaxCost = None,
    max_calls: o.MaxCalls = None,
    prices: o.Prices = None,
    author: Annotated[str | None, o.text("NAME", "Shown with the submission.")] = None,
    url: Annotated[str | None, o.text("URL", "A paper or a repository.")] = None,
    jobs: o.Jobs = None,
    json: JsonFlag = False,
) -> None:
    """Check a method, run the leaderboard suite, and write submissions/NAME/."""
    from harness import report, runs, submissions
    from harness.submissions.verification import project_results

    live = o.live_settings(
        base_url=base_url,
        api_key_env=api_key_env,
        concurrency=concurrency,
        max_cost=max_cost,
        max_calls=max_calls,
        prices=prices,
    )
    with show_progress() as progress:
        done = submissions.submit(
            name, model=model, live=live, author=author, url=url, jobs=jobs, progress=progress
        )
    if (results := project_results()) == Path("results"):
        report.write_tables(results)
    if json:
        print_json(done.run.records)
    else:
        everyone = runs.load_results(results, submissions=runs.find_submissions())
        print(plain(report.printed_rankings(everyone, done.folder.name)))
    for other in done.dropped_models:
        note(f"The cassettes of {other} no longer fit the method; submit with that model again.")
    note(f"Wrote {done.folder}. Run `harness verify {done.folder.name}`, then open a pull request.")
    require_no_failures(done.run)


def verify(
    names: Annotated[list[str] | None, Argument(help="Only these submissions.")] = None,
    suite: Annotated[str | None, o.text("NAME", "Only these suites of the results.")] = None,
    jobs: o.Jobs = None,
    json: JsonFlag = False,
) -> None:
    """Recompute every stored row from code and cassettes, and fail if one differs."""
    from harness import report, submissions
    from harness.submissions.verification import project_results

    with show_progress() as progress:
        faults = submissions.verify(
            names or (), suites=split_names(suite), jobs=jobs, progress=progress
        )
    faults = faults or report.stale_tables(project_results())
    if json:
        print_json({"verified": not faults, "faults": faults})
    if faults:
        note_all(faults)
        raise CheckFailed(f"Verification failed in {len(faults):,} places.")
    note("Every row is as its code and cassettes give it.")
