"""Finished cells, kept so that a sweep goes on where it stopped."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import harness
from harness.llm.source import Source
from harness.records.schema import FORMAT, Record
from harness.runs.plan.jobs import Job
from harness.sentences import from_stored, to_stored
from harness.storage.atomic import write_atomic

FOLDER = ".finished"
_PRINTS_ONLY = ("cli", "report", "_bundled")


class Finished:
    """A record is used again while its method, data, settings and replies are the same."""

    def __init__(self, out: Path, engine: str) -> None:
        self._folder, self._engine = out / FOLDER, engine

    def find(self, job: Job, source: Source | None) -> Record | None:
        if not job.method.reloadable:
            return None  # A notebook's function may read anything around it.
        # Anything amiss with the file only means that the cell runs again.
        with suppress(OSError, ValueError, KeyError, TypeError):
            entry = json.loads(self._path(job).read_bytes(), object_hook=from_stored)
            if entry["fingerprint"] != self._fingerprint(job, source):
                return None
            if source and not source.holds(entry["replies"]):
                return None
            return entry["record"]
        return None

    def keep(self, job: Job, source: Source | None, record: Record) -> None:
        used = {}
        if source:
            # A finished cell never runs again, so the replies that it copied must be on disk.
            source.save()
            used = source.used_replies()
        entry = {
            "format": FORMAT,
            "fingerprint": self._fingerprint(job, source),
            "replies": {key: used[key].answer_sha256 for key in sorted(used)},
            "record": to_stored(record),
        }
        write_atomic(self._path(job), json.dumps(entry))

    def _path(self, job: Job) -> Path:
        return self._folder / f"{hashlib.sha256(repr(job.cell).encode()).hexdigest()[:24]}.json"

    def _fingerprint(self, job: Job, source: Source | None) -> list[str | None]:
        return [
            code_sha256(),
            job.method.source_sha256,
            job.method.helpers_sha256,
            job.benchmark.reference_sha256,
            self._engine,
            source.fingerprint() if source else None,
        ]


@cache
def code_sha256() -> str:
    """Of all of the harness that can change a record."""
    root, digest = Path(harness.__file__).parent, hashlib.sha256()
    for path in sorted(root.rglob("*.py"), key=lambda path: path.parts):
        if path.relative_to(root).parts[0] not in _PRINTS_ONLY:
            digest.update(path.read_bytes())
    return digest.hexdigest()
