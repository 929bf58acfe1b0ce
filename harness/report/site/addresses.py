"""The file of each page. Every page lies in one folder, so a link is the same from anywhere."""

from __future__ import annotations

import hashlib
import re

from harness.records.schema import Record
from harness.report.ranking.entries import Entry

_LONGEST = 90


def slug(*parts: object) -> str:
    """Readable, safe on every file system, and different for different parts."""
    readable = re.sub(r"[^a-z0-9]+", "-", " ".join(str(p) for p in parts if p).lower()).strip("-")
    return f"{readable[:_LONGEST]}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:6]}"


def method_page(entry: Entry) -> str:
    return f"method-{slug(entry.method, entry.model)}.html"


def benchmark_page(benchmark: str) -> str:
    return f"benchmark-{slug(benchmark)}.html"


def runs_page(record: Record) -> str:
    """It holds every repeat of one method on one benchmark, variant and size."""
    parts = record["benchmark"], record["method"], record["model"], record["variant"], record["n"]
    return f"run-{slug(*parts)}.html"


def run_link(record: Record) -> str:
    return f"{runs_page(record)}#repeat-{record['repeat']}"
