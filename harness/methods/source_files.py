"""The files that make up a method, so that all of them are hashed, copied and sent."""

import ast
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError

MAIN_FILE = "method.py"
REQUIREMENTS_FILE = "requirements.txt"
MOST_FILES, MOST_BYTES = 1000, 100_000_000
# What the harness itself writes into a method's folder, when commands are run there or on it.
_WRITTEN_BY_US = {"records", "benchmarks", "cassettes", "submission.json"}
_WRITTEN_BY_US |= {"submissions", "harness-results", "site"}


def folder_files(folder: Path) -> list[Path]:
    """All of a method's folder but hidden files, caches, environments and our own output."""
    files: list[Path] = []
    size = 0
    for path in _walk(folder, _WRITTEN_BY_US):
        files.append(path)
        size += path.stat().st_size
        if len(files) > MOST_FILES or size > MOST_BYTES:
            raise InputError(
                f"{folder} holds over {MOST_FILES:,} files or {MOST_BYTES // 10**6} MB; keep the "
                "method in a folder of its own, with only what it reads."
            )
    return files


def imported_files(source: Path) -> list[Path]:
    """A lone file, and the modules and packages beside it that it imports, directly or not."""
    files = [source]
    for path in files:  # It grows as it is read.
        for name in sorted(set(_imported_names(path)) - {"harness"}):
            place = source.parent / name
            is_package = (place / "__init__.py").is_file()
            found = _walk(place, set()) if is_package else [place.with_suffix(".py")]
            files += [each for each in found if each.is_file() and each not in files]
    return files


def file_sha256(path: Path) -> str:
    """The same whichever line ends git gave the file."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _walk(folder: Path, skipped: set[str]) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: os.fsencode(path.name)):
        if path.name.startswith(".") or path.name in {*skipped, "__pycache__"}:
            continue
        if path.is_file() and path.suffix != ".lock":  # The repository ignores those.
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            yield from _walk(path, set())


def _imported_names(path: Path) -> Iterator[str]:
    if path.suffix != ".py":
        return
    # A file that cannot be parsed is reported when it is imported.
    with suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]
            elif isinstance(node, ast.Import | ast.ImportFrom):
                yield from (alias.name.partition(".")[0] for alias in node.names)
