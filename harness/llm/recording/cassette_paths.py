"""Where a model's cassettes lie."""

from collections.abc import Sequence
from pathlib import Path

from harness.storage.safe_names import safe_name

BANK_FILE = "bank.json"
"""In a benchmark's folder. No cell's cassette has this name, as theirs end in a repeat."""
TABLE_PREFIX = "data-"
"""Starts the name of a folder for a user's own table."""


def model_folder(root: Path, model: str) -> Path:
    return root / safe_name(model)


def cassette_path(root: Path, model: str, benchmark: str, cell: str) -> Path:
    return model_folder(root, model) / safe_name(benchmark) / f"{safe_name(cell)}.json"


def benchmark_folders(model_folders: Sequence[Path], benchmark: str) -> list[Path]:
    """Those that may hold a benchmark's replies. Tables share theirs, as a file may be renamed."""
    own = [folder / safe_name(benchmark) for folder in model_folders]
    if not benchmark.startswith(TABLE_PREFIX):
        return own
    tables = (each for folder in model_folders for each in sorted(folder.glob(f"{TABLE_PREFIX}*/")))
    return list(dict.fromkeys([*own, *tables]))
