"""`harness report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from harness.cli import options as o
from harness.cli.output import note


def report(
    out: Annotated[Path, Option(metavar="DIR", help="Where the site goes.")] = Path("site"),
    results: Annotated[
        list[Path] | None, o.text("DIR", "Records to show in place of the project's; repeatable.")
    ] = None,
) -> None:
    """Write a static site: the leaderboard, the tables, and each cell's graph and trace."""
    from harness.report import write_site
    from harness.runs import find_submissions, load_results
    from harness.submissions.verification import project_results

    folders = results or [project_results(), *[o.OUT] * (o.OUT / "records").is_dir()]
    stored = load_results(*folders, submissions=[] if results else find_submissions())
    print(write_site(stored, out))
    note(f"{len(stored.records):,} records, from {' and '.join(map(str, folders))}.")
