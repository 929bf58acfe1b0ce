"""The tables that a results folder holds, and whether they match its records."""

from __future__ import annotations

from pathlib import Path

from harness.records import Results, find_submissions, load_results
from harness.records.compare import Computed, differences
from harness.records.store import read_cards, read_suites
from harness.report.boards import boards
from harness.report.leaderboard import GUIDE, board_tables
from harness.report.paper import paper_tables
from harness.report.reported import reported_table
from harness.report.suite_tables import suite_tables
from harness.report.table import Table
from harness.report.views import Locked, models_in
from harness.storage.atomic import write_atomic
from harness.storage.safe_names import safe_name

LEADERBOARD = "leaderboard.md"


def tables_by_model(results: Results) -> dict[str | None, list[Table]]:
    """Every table but the leaderboard. A model gets those of the suites that it has run."""
    found: dict[str | None, list[Table]] = {}
    asked = {(record["suite"], record["model"]) for record in results.records if record["model"]}
    for model in (None, *models_in(results.records)):
        suites = {suite for suite, other in asked if model in (other, None)}
        own = [r for r in results.records if (r["suite"] in suites) == (model is not None)]
        view = Results(own, results.cards)
        locked = Locked(view, model)
        tables = [*paper_tables(locked), *suite_tables(view, model), reported_table(locked)]
        if tables := [table for table in tables if table.rows]:
            found[model] = tables
    return found


def printed_tables(results: Results) -> str:
    tables = [t for each in tables_by_model(results).values() for t in each if t.name != "reported"]
    tables += [board_tables(board)[0] for board in boards(results)]
    return "\n\n".join(table.text() for table in tables)


def leaderboard_markdown(results: Results) -> str:
    parts = [
        table.markdown(3 if index else 2)
        for board in boards(results)
        for index, table in enumerate(board_tables(board))
    ]
    return "\n".join(["# Leaderboard\n", *(f"{line}\n" for line in GUIDE), *parts]) if parts else ""


def table_files(results: Results) -> dict[str, str]:
    """The content of each file, by its path in a results folder."""
    files: dict[str, str] = {}
    for model, tables in tables_by_model(results).items():
        for table in tables:
            stem = f"tables/{safe_name(model or 'no-model')}/{safe_name(table.name)}"
            files |= {
                f"{stem}.md": table.markdown(),
                f"{stem}.csv": table.csv(),
                f"{stem}.tex": table.latex(),
            }
    if leaderboard := leaderboard_markdown(results):
        files[LEADERBOARD] = leaderboard
    return files


def stored_results(folder: Path) -> Results:
    """A folder's records. One called `results` also ranks the submissions that lie beside it."""
    folder = folder.resolve()
    beside = find_submissions(folder.parent / "submissions") if folder.name == "results" else []
    return load_results(folder, submissions=beside)


def write_tables(folder: str | Path) -> None:
    """Bring a results folder's tables up to date with its records."""
    for name, content in table_files(stored_results(Path(folder))).items():
        write_atomic(Path(folder, name), content)


def stale_tables(folder: Path, results: Results | None = None) -> list[str]:
    """The table files that are not what `results`, or else the folder's own records, give."""
    return [
        f"{folder / name} is not what the records give."
        for name, content in table_files(results or stored_results(folder)).items()
        if not (folder / name).is_file()
        or (folder / name).read_bytes().replace(b"\r\n", b"\n") != content.encode()
    ]


def check_run(run: Computed, stored: Path, *, whole: bool = False) -> list[str]:
    """How a run differs from a results folder. `whole`: it ran its suites as they are defined."""
    suites = sorted({record["suite"] for record in run.records})
    records = [record for suite in suites for record in read_suites(stored, suite)]
    found = [*run.unrecorded.values()]
    found += differences(run.results, Results(records, read_cards(stored)), whole=whole)
    paper = [record for record in run.records if record["suite"] == "paper"]
    return found or (stale_tables(stored, Results(paper, run.cards)) if whole else [])


def printed_rankings(results: Results, method: str) -> str:
    """The rankings in which a method stands."""
    found = (board for board in boards(results) if method in board.cells)
    return "\n\n".join(board_tables(board)[0].text() for board in found)
