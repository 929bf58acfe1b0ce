"""The cassettes of one model on one benchmark, among which a call has one reply."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from filelock import FileLock, Timeout

from harness.editions import Edition
from harness.errors import InputError
from harness.llm.interaction import Interaction
from harness.llm.recording.cassette import (
    Interactions,
    append_to_journal,
    cassettes_in,
    journal_of,
    read_cassette,
    write_cassette,
)
from harness.llm.recording.cassette_paths import BANK_FILE


class BenchmarkCassettes:
    def __init__(
        self, folders: Sequence[Path], edition: Edition | None = None, banks: Sequence[Path] = ()
    ) -> None:
        """The first folder is the one that is written. Of `banks`, only the bank is read."""
        self.folders, self._edition, self._banks = folders, edition, banks
        self.lock = threading.RLock()
        self.requested: dict[str, Future[Interaction]] = {}
        self._cassettes: dict[Path, Interactions] = {}
        self._everything: Interactions | None = None
        self._changed: set[Path] = set()
        self._claim = FileLock(folders[0] / ".recording.lock", thread_local=False)

    def claim(self) -> None:
        """Become the folder's only writer, and fold in what a killed recorder left."""
        folder = self.folders[0]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._claim.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another recorder is writing to {folder}; wait for it, or record other "
                "benchmarks with `benchmarks`."
            ) from None
        except OSError as error:
            raise InputError(
                f"Cannot write to {folder} ({error.strerror}); make it writable, or choose another "
                "`cassettes`."
            ) from None
        for path in cassettes_in(folder):
            if journal_of(path).exists():
                write_cassette(path, self._cassette(path).values())
        for draft in folder.glob(".*.tmp"):
            draft.unlink()

    def release(self) -> None:
        try:
            for path in sorted(self._changed):
                self.save(path.name)
        finally:
            self._claim.release()

    def find(self, name: str, key: str) -> Interaction | None:
        """The stored reply: from the cassette called `name`, or else from a sibling."""
        with self.lock:
            return self.cassette(name).get(key) or self.everything().get(key)

    def cassette(self, name: str) -> Interactions:
        with self.lock:
            return self._cassette(self.folders[0] / name)

    def everything(self) -> Interactions:
        with self.lock:
            if self._everything is None:
                paths = [path for folder in self.folders for path in cassettes_in(folder)]
                paths += [folder / BANK_FILE for folder in self._banks]
                self._everything = {
                    key: interaction
                    for path in reversed(paths)
                    for key, interaction in self._cassette(path).items()
                }
            return self._everything

    def add(self, name: str, interaction: Interaction, *, new: bool) -> None:
        """Put an interaction in a cassette. A `new` one is on disk when this returns."""
        path, key = self.folders[0] / name, interaction.identity.key
        with self.lock:
            if key not in self._cassette(path):
                if new:
                    append_to_journal(path, interaction)
                self._cassette(path)[key] = interaction
                self.everything().setdefault(key, interaction)
                self._changed.add(path)

    def save(self, name: str) -> None:
        path = self.folders[0] / name
        with self.lock:
            if path in self._changed:
                write_cassette(path, self._cassette(path).values())
                self._changed.remove(path)

    def _cassette(self, path: Path) -> Interactions:
        if path not in self._cassettes:
            stored = read_cassette(path)
            for each in stored.values():
                if each.edition and self._edition and each.edition != self._edition:
                    raise InputError(
                        f"{path} was recorded with edition {each.edition.number} of the prompts, "
                        f"and its folder with edition {self._edition.number}; move it back to its "
                        "own recording."
                    )
            self._cassettes[path] = stored
        return self._cassettes[path]
