"""Every stored format carries a version."""

from pathlib import Path

from harness.errors import InputError


def refuse_newer(version: int, newest: int, path: Path) -> None:
    """A file from a later release is refused by name, never half read."""
    if version > newest:
        raise InputError(
            f"{path} is in format {version}, and this version reads up to format {newest}; "
            "upgrade causal-harness."
        )
