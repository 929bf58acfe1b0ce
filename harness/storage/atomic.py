"""Write a file so that a reader, or a crash, sees all of it or none of it."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError


def write_atomic(path: str | Path, content: str | bytes) -> None:
    """Replace `path` in one step, making its folder if need be. Text is written as UTF-8."""
    payload = content.encode("utf-8") if isinstance(content, str) else content
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():
            Path(path).write_bytes(payload)  # A pipe or a terminal must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), payload)
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror or error}); choose a file in a folder that "
            "you can write to."
        ) from None


def _replace(target: Path, payload: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("xb") as stream:
            stream.write(payload)
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
