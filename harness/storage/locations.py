"""Where the shipped references, cassettes and results are, and where fetched data go."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent.parent
CASSETTES = Path("cassettes")
"""Where recordings go, unless another folder is named."""


def shipped(folder: str) -> Path:
    """A shipped folder: inside the package in a wheel, beside it in a checkout. Only read it."""
    bundled = _PACKAGE / "_bundled"
    return (bundled if bundled.is_dir() else _PACKAGE.parent) / folder


def data_cache() -> Path:
    """The folder of fetched data: `HARNESS_DATA_DIR`, or else one in the user's cache."""
    chosen = os.environ.get("HARNESS_DATA_DIR")
    return Path(chosen).expanduser() if chosen else user_cache_path("causal-harness") / "data"
