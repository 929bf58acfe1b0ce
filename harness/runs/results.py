"""Read a results folder."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.data.locations import shipped
from harness.errors import InputError
from harness.runs.records import CARD_FIELDS, FORMAT, RECORD_FIELDS, Card, Record

_REPAIR = "restore the file, or delete it and run its suite again"


@dataclass
class Results:
    records: list[Record] = field(default_factory=list)
    """Each with its `suite`; a submitted one also with the name of its `submission`."""
    cards: dict[str, Card] = field(default_factory=dict)
    """By benchmark."""
    submissions: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The metadata of each submission, by name."""


def load_results(folder: str | Path | None = None) -> Results:
    """All that is stored in `folder`, or the shipped results if none is given."""
    root = shipped("results") if folder is None else Path(folder)
    if not root.is_dir():
        raise InputError(f"There is no results folder {root}; `harness replay --out` makes one.")
    results = Results(read_suites(root), read_cards(root))
    for path in sorted(root.glob("submissions/*/submission.json")):
        name = path.parent.name
        results.submissions[name] = _checked(_read_json(path), {"format": (int,)}, path)
        results.records += [{**record, "submission": name} for record in read_suites(path.parent)]
        results.cards = read_cards(path.parent) | results.cards
    return results


def read_suites(root: Path, suite: str = "*") -> list[Record]:
    """The records under `root`, without those of its submissions."""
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
        return json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is damaged at line {error.lineno}; {_REPAIR}.") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(f"{path} is not JSON text; {_REPAIR}.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); {_REPAIR}.") from None


def _checked(entry: Any, fields: dict[str, tuple[type, ...]], path: Path) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise InputError(f"{path} holds an entry that is not a JSON object; {_REPAIR}.")
    version = entry.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} is in format {version}, and this version reads up to format {FORMAT}; "
            "upgrade causal-harness."
        )
    for name, types in fields.items():
        if name not in entry or not isinstance(entry[name], types):
            raise InputError(f"{path} holds an entry with no valid {name!r}; {_REPAIR}.")
    return entry
