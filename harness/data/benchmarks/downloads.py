"""Data that a benchmark names by address and checksum, and that live in the user's cache."""

from __future__ import annotations

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.storage.atomic import write_atomic
from harness.storage.locations import data_cache

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str

    @property
    def file(self) -> Path:
        """Named by its checksum, so that benchmarks with the same data share one copy."""
        return data_cache() / self.sha256

    @property
    def is_cached(self) -> bool:
        """A damaged copy counts as none, and the next fetch replaces it."""
        try:
            return _sha256(self.file) == self.sha256
        except OSError:
            return False

    def fetch(self) -> None:
        """Download the file. Only one with the right checksum reaches the cache."""
        import pooch
        import requests

        pooch.get_logger().setLevel(logging.WARNING)
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=2**16)
        by_hand = "get the file another way and give it with `source`"
        try:
            pooch.retrieve(
                self.url, self.sha256, self.file.name, self.file.parent, downloader=downloader
            )
        except requests.RequestException as error:
            raise InputError(
                f"Cannot download {self.url} ({_cause(error)}); try again, or {by_hand}."
            ) from None
        except ValueError:
            raise InputError(
                f"What {self.url} sent does not have the checksum {self.sha256}, so it was not "
                f"kept. It was cut short, or has changed; try again, or {by_hand}."
            ) from None
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.file.parent} ({error.strerror or error}); set "
                "HARNESS_DATA_DIR to a folder that you can write to."
            ) from None

    def adopt(self, source: Path) -> None:
        """Copy the user's own copy into the cache, if its checksum is right."""
        try:
            content = source.read_bytes() if _sha256(source) == self.sha256 else None
        except OSError as error:
            raise InputError(f"Cannot read {source} ({error.strerror}); check `source`.") from None
        if content is None:
            raise InputError(
                f"{source} does not have the checksum {self.sha256}; give the file exactly as "
                f"{self.url} serves it, neither unpacked nor saved again."
            )
        write_atomic(self.file, content)


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _cause(error: Exception) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    causes = {
        exceptions.ChunkedEncodingError: "the connection was cut",
        exceptions.Timeout: f"no answer in {_TIMEOUT_SECONDS} seconds",
        exceptions.SSLError: "its certificate could not be verified",
        exceptions.ProxyError: "the proxy failed",
        exceptions.ConnectionError: "the connection failed",
    }
    return next((text for kind, text in causes.items() if isinstance(error, kind)), str(error))
