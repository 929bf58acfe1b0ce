"""Open a file's bytes: from a path, a pipe or standard input, and compressed or not."""

from __future__ import annotations

import bz2
import gzip
import lzma
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from harness.errors import InputError, unknown_name

BLOCK = 2**20
MOST_UNPACKED_BYTES = 1_000 * BLOCK
ZIP = b"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def _zstandard(stream: BinaryIO) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(stream, "zstd")


_DECOMPRESSORS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    b"\x28\xb5\x2f\xfd": _zstandard,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}


def called(path: str | Path) -> str:
    """What a message calls the file."""
    return "standard input" if str(path) == "-" else str(path)


def peek(stream: BinaryIO, size: int = 8) -> bytes:
    stream.seek(0)
    head = stream.read(size)
    stream.seek(0)
    return head


@contextmanager
def opened(
    path: str | Path, *, member: str = "", most: int = MOST_UNPACKED_BYTES
) -> Iterator[BinaryIO]:
    """The content of a file, or of standard input for `-`, as a stream that can seek.

    A compressed file is unpacked, and so is an archive's only file, or its `member`. That, or a
    pipe, goes to a temporary file, and is refused once it passes `most` bytes.
    """
    name = called(path)
    with ExitStack() as stack:

        def spooled(source: IO[bytes]) -> BinaryIO:
            copy = stack.enter_context(tempfile.TemporaryFile())
            while block := source.read(BLOCK):
                if copy.write(block) and copy.tell() > most:
                    raise InputError(
                        f"The content of {name} is over {most // BLOCK:,} MB, the limit for a "
                        "compressed or piped file; check it, or save it as a plain file."
                    )
            copy.seek(0)
            return copy

        try:
            stream = _first_stream(path, stack)
            stream = stream if stream.seekable() and str(path) != "-" else spooled(stream)
            for magic, decompress in _DECOMPRESSORS.items():
                if peek(stream, len(magic)) == magic:
                    stream = spooled(decompress(stream))
                    break
            inner = _archived_file(stream, name, member, stack)
            stream = stream if inner is None else spooled(inner)
            stream.seek(0)
        except OSError as error:
            raise InputError(
                f"Cannot read {name} ({error.strerror or error}); give the path of a readable file."
            ) from None
        except (*_DAMAGE, RuntimeError):  # The last is zipfile's, for a password.
            raise InputError(
                f"{name} is damaged, cut short or locked with a password; get or save it again."
            ) from None
        yield stream


def _first_stream(path: str | Path, stack: ExitStack) -> BinaryIO:
    if str(path) != "-":
        return stack.enter_context(Path(path).open("rb"))
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input; pipe a file in, or give its path.")
    return sys.stdin.buffer


def _archived_file(stream: BinaryIO, name: str, member: str, stack: ExitStack) -> IO[bytes] | None:
    head = peek(stream, 262)
    if head.startswith(ZIP):
        archive = stack.enter_context(zipfile.ZipFile(stream))
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            files = (entry.filename for entry in archive.infolist() if not entry.is_dir())
            return stack.enter_context(archive.open(_chosen(files, name, member)))
    elif head[257:] == b"ustar" and b"\0" in head:
        tar = stack.enter_context(tarfile.TarFile(fileobj=stream))
        return tar.extractfile(_chosen((each.name for each in tar if each.isfile()), name, member))
    if member:
        raise InputError(f"{name} is no archive, so it does not hold {member}; check the file.")
    return None


def _chosen(files: Iterable[str], name: str, member: str) -> str:
    # macOS adds hidden files of its own to an archive.
    shown = [file for file in files if not PurePosixPath(file).name.startswith(".")]
    if member and member not in shown:
        raise unknown_name("file in the archive called", member, shown)
    if not member and len(shown) != 1:
        listed = f" ({', '.join(shown[:4])}{', ...' * (len(shown) > 4)})" * bool(shown)
        raise InputError(
            f"{name} is an archive of {len(shown):,} files{listed}; unpack it, and give one."
        )
    return member or shown[0]
