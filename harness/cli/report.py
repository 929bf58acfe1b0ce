"""`harness report`, and the records that it, `export` and `compare` read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from harness.cli import options as o
from harness.cli.output import note, note_all
from harness.cli.progress import show_activity
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.records import Results

ResultsFolders = Annotated[
    list[Path] | None, o.text("DIR", "Records to read in place of the project's; repeatable.")
]


def stored_records(results: list[Path] | None) -> Results:
    """The folders named, or else the project's results, the submissions and the user's own runs."""
    from harness.records import find_submissions, load_results
    from harness.submissions.verification import project_results

    folders = results or [project_results(), *[o.OUT] * (o.OUT / "records").is_dir()]
    stored = load_results(*folders, submissions=[] if results else find_submissions())
    where = " and ".join(map(str, folders))
    if not stored.records:
        raise InputError(
            f"There are no records in {where}; name a folder that `harness replay --out` wrote."
        )
    note_all(stored.warnings)
    note(f"{len(stored.records):,} records, from {where}.")
    return stored


def report(
    out: Annotated[Path, Option(metavar="DIR", help="Where the site goes.")] = Path("site"),
    results: ResultsFolders = None,
    cassettes: Annotated[
        list[Path] | None, o.text("DIR", "More cassettes to read conversations from; repeatable.")
    ] = None,
    force: o.Force = False,
) -> None:
    """Write a static site: the leaderboard, the paper beside it, and every run."""
    from harness.report import write_site

    for folder in (folder for folder in cassettes or () if not folder.is_dir()):
        raise InputError(f"There is no folder {folder}; check --cassettes.")
    stored = stored_records(results)
    with show_activity("Writing the site"):
        front = write_site(stored, out, cassettes=cassettes or (), force=force)
    print(front)
