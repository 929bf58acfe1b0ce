"""Where a model's cassettes lie."""

from pathlib import Path

from harness.storage.safe_names import safe_name


def model_folder(root: Path, model: str) -> Path:
    return root / safe_name(model)


def cassette_path(root: Path, model: str, benchmark: str, cell: str) -> Path:
    return model_folder(root, model) / safe_name(benchmark) / f"{safe_name(cell)}.json"
