"""Read and write a results folder."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.records.cells import Cell
from harness.records.migrate import migrated
from harness.records.schema import (
    CARD_FIELDS,
    FORMAT,
    PART_FIELDS,
    RECORD_FIELDS,
    SUBMISSION_FIELDS,
    Card,
    Record,
    SubmissionInfo,
)
from harness.sentences import from_stored, to_stored
from harness.storage.atomic import write_atomic
from harness.storage.locations import shipped
from harness.storage.safe_names import safe_name
from harness.storage.versions import refuse_newer

SUBMISSION_FILE = "submission.json"
_NO_MODEL = "no-model"
_REPAIR = "restore the file, or delete it and run its suite again"


@dataclass
class Results:
    records: list[Record] = field(default_factory=list)
    """Each with its `suite`; a submitted one also with the name of its `submission`."""
    cards: dict[str, Card] = field(default_factory=dict)
    """By benchmark."""
    submissions: dict[str, SubmissionInfo] = field(default_factory=dict)
    """The metadata of each submission, by name."""
    warnings: list[str] = field(default_factory=list)
    """One for each submission that is damaged, and was left out."""


def load_results(*folders: str | Path, submissions: Iterable[Path] = ()) -> Results:
    """All that is stored in the folders, or the shipped results if none is given.

    Metrics that are newer than a record are computed from its edges. The files are not changed.

    Args:
        folders: Results folders. Where two hold one cell, the later one counts.
        submissions: Submissions' folders, as `find_submissions` gives them.

    Example:
        [record["metrics"]["f1"] for record in load_results("harness-results").records]
    """
    results = Results()
    records: dict[tuple[str, Cell], Record] = {}
    for root in map(Path, folders or [shipped("results")]):
        if not root.is_dir():
            raise InputError(
                f"There is no results folder {root}; `harness replay --out` makes one."
            )
        records |= {(record["suite"], Cell.of(record)): record for record in read_suites(root)}
        results.cards |= read_cards(root)
    for folder in submissions:
        try:
            info, own, cards = read_submission(folder), read_suites(folder), read_cards(folder)
        except InputError as error:
            results.warnings.append(f"The submission {folder.name} is left out: {error}")
            continue
        results.submissions[folder.name] = info
        # A submission speaks for its own method alone.
        for record in (each for each in own if each["method"] == folder.name):
            records[record["suite"], Cell.of(record)] = {**record, "submission": folder.name}
        results.cards = cards | results.cards
    results.records = [migrated(record, results.cards) for record in records.values()]
    return results


def find_submissions(*roots: str | Path) -> list[Path]:
    """The submissions in these folders. By default, the shipped ones and `./submissions`."""
    files = (
        path
        for root in roots or (shipped("submissions"), "submissions")
        for path in sorted(Path(root).glob(f"*/{SUBMISSION_FILE}"))
    )
    return list({path.parent.name: path.parent for path in files}.values())


def read_submission(folder: Path) -> SubmissionInfo:
    path = folder / SUBMISSION_FILE
    return _checked(_read_json(path), SUBMISSION_FIELDS, path)


def write_results(root: Path, records: Iterable[Record], cards: Iterable[Card] = ()) -> None:
    """Add records, each with its `suite`, to a folder. Those of other cells stay."""
    files: dict[Path, list[Record]] = {}
    for record in records:
        parts = record["suite"], record["benchmark"], record["model"] or _NO_MODEL
        folder = root.joinpath("records", *map(safe_name, parts))
        files.setdefault(folder / f"{safe_name(record['method'])}.json", []).append(record)
    for path, added in files.items():
        earlier = read_records(path) if path.exists() else []
        by_cell = {Cell.of(record).order: record for record in [*earlier, *added]}
        lines = (_compact(by_cell[cell]) for cell in sorted(by_cell))
        write_atomic(path, "[\n" + ",\n".join(lines) + "\n]\n")
    for card in cards:
        write_atomic(root / "benchmarks" / f"{safe_name(card['name'])}.json", _compact(card) + "\n")


def _compact(entry: Record | Card) -> str:
    stored = {name: to_stored(value) for name, value in entry.items() if name != "suite"}
    return json.dumps(stored, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def read_suites(root: Path, suite: str = "*") -> list[Record]:
    """The records under `root`, each with its `suite`."""
    folder = root / "records"
    return [
        {"suite": path.relative_to(folder).parts[0], **record}
        for path in sorted(folder.glob(f"{suite}/**/*.json"), key=lambda path: path.parts)
        if not path.name.startswith(".")
        for record in read_records(path)
    ]


def read_records(path: Path) -> list[Record]:
    records = _read_json(path)
    if not isinstance(records, list):
        raise InputError(f"{path} is not a list of records; {_REPAIR}.")
    return [_checked(record, RECORD_FIELDS, path) for record in records]


def read_cards(root: Path) -> dict[str, Card]:
    paths = sorted(root.glob("benchmarks/[!.]*.json"), key=lambda path: path.name)
    cards = [_checked(_read_json(path), CARD_FIELDS, path) for path in paths]
    return {card["name"]: card for card in cards}


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes(), object_hook=from_stored)
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is damaged at line {error.lineno}; {_REPAIR}.") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(f"{path} is not JSON text; {_REPAIR}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); {_REPAIR}.") from None


def _checked(entry: Any, fields: dict[str, tuple[type, ...]], path: Path) -> Any:
    """Fields that this version does not know are kept as they are."""
    if not isinstance(entry, dict):
        raise InputError(f"{path} holds an entry that is not a JSON object; {_REPAIR}.")
    if isinstance(version := entry.get("format"), int):
        refuse_newer(version, FORMAT, path)
    for name, types in fields.items():
        if name not in entry or not isinstance(entry[name], types):
            raise InputError(f"{path} holds an entry with no valid {name!r}; {_REPAIR}.")
        if name in PART_FIELDS and entry[name] is not None:
            _checked(entry[name], PART_FIELDS[name], path)
    return entry
