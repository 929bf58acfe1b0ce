"""Where a model's cassettes lie."""

import hashlib
import re
from pathlib import Path
from urllib.parse import quote

_LONGEST_NAME = 150
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|\.", re.IGNORECASE)


def safe_name(name: str) -> str:
    """A file name that every system accepts, and that differs for different names."""
    safe = quote(name, safe="[]=,+", errors="backslashreplace")
    if _RESERVED.match(safe):
        safe = f"%{ord(safe[0]):02X}{safe[1:]}"
    safe = re.sub(r"\.$", "%2E", safe)
    if len(safe) > _LONGEST_NAME:
        safe = f"{safe[: _LONGEST_NAME - 17]}-{hashlib.sha256(safe.encode()).hexdigest()[:16]}"
    return safe


def model_folder(root: Path, model: str) -> Path:
    return root / safe_name(model)


def cassette_path(root: Path, model: str, benchmark: str, cell: str) -> Path:
    return model_folder(root, model) / safe_name(benchmark) / f"{safe_name(cell)}.json"
