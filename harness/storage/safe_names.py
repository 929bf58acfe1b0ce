"""File names for anything that a user names."""

import hashlib
import re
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
