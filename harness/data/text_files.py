"""Open a user's file, whatever its encoding, and say plainly when that cannot be done."""

from __future__ import annotations

import codecs
import io
import re
from pathlib import Path
from typing import BinaryIO

from harness.data.unpacking import BLOCK, opened, peek
from harness.errors import InputError

MOST_SMALL_FILE_BYTES = 50 * BLOCK
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def encoding_of(stream: BinaryIO, path: str | Path, wanted: str) -> str:
    """UTF-16 or UTF-32 by its mark, else UTF-8 if all of the file is valid, else Windows-1252."""
    head = peek(stream, 4096)
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    for start, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if head[start::2].count(0) > len(head) / 3 and not head[1 - start :: 2].count(0):
            return encoding
    if sum(byte < 9 or 13 < byte < 26 for byte in head) > len(head) / 100 or head[:4] == b"%PDF":
        raise InputError(f"{path} is not a text file; give {wanted}.")
    for encoding in ("utf-8-sig", "cp1252"):
        decoder = codecs.getincrementaldecoder(encoding)()
        try:
            while block := stream.read(BLOCK):
                decoder.decode(block)
            decoder.decode(b"", final=True)
            return encoding
        except UnicodeDecodeError:
            continue
        finally:
            stream.seek(0)
    return "latin-1"


def small_file(path: str | Path) -> bytes:
    with opened(path) as stream:
        content = stream.read(MOST_SMALL_FILE_BYTES + 1)
    if len(content) > MOST_SMALL_FILE_BYTES:
        raise InputError(f"{path} is over 50 MB, too large for a graph or a list; check the path.")
    return content


def decoded(content: bytes, path: str | Path, wanted: str) -> str:
    text = content.decode(encoding_of(io.BytesIO(content), path, wanted), errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a\x00")


def read_text(path: str | Path, wanted: str = "a text file") -> str:
    """A small file's text, in whichever of the usual encodings it was saved."""
    return "\n".join(re.split(r"\r\n?", decoded(small_file(path), path, wanted)))
