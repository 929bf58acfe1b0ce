"""Run cells on a Dask cluster. A task carries all that it needs, and never a key."""

from __future__ import annotations

import atexit
import logging
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from harness.errors import CellFailed, HarnessError, InputError, RunStopped
from harness.llm import Call, Reply
from harness.llm.source import Source
from harness.methods import Method
from harness.methods.calling.pool import Pool
from harness.methods.parameters import format_parameters
from harness.runs.execute.cell_work import CellInputs, Outcome, failed_outcome, perform
from harness.runs.execute.resume import code_sha256
from harness.runs.plan.jobs import Job
from harness.sentences import Sentence
from harness.storage.atomic import write_atomic

_SECONDS_TO_CONNECT = 5
_SECONDS_FOR_A_WORKER = 30
_SECONDS_BETWEEN_LOOKS = 0.05
# More cells than threads are kept in flight, so that workers that join later find work.
_FEWEST_SLOTS = 32


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "`scheduler` needs Dask; install it with `pip install 'causal-harness[dask]'`."
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TimeoutError):
            raise InputError(
                f"No Dask scheduler answers at {address}; start one with `dask scheduler`, and "
                "give its address as tcp://HOST:PORT."
            ) from None
        self._stopped = threading.Event()
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            self._client.close()
            raise InputError(
                f"The scheduler at {address} has no workers; start some with `dask worker`."
            ) from None
        self.slots = max(_FEWEST_SLOTS, 2 * sum(self._client.nthreads().values()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def stop(self) -> None:
        self._stopped.set()

    def perform(self, inputs: CellInputs, job: Job, source: Source | None) -> Outcome:
        from distributed import KilledWorker

        remote = source.portable() if source else None
        parcel = _Parcel(inputs, remote, _MethodFiles.of(job.method), code_sha256())
        try:
            outcome, asked = self._result(self._client.submit(_perform, parcel, pure=False))
        except KilledWorker:
            return failed_outcome(inputs, Sentence("cluster-workers-ended"))
        if source:
            source.catch_up(asked)  # So that the stamp, and any miss, are the client's own.
        assert outcome is not None
        return outcome

    def _result(self, future: Any) -> tuple[Outcome | None, list[Sequence[Call]]]:
        from distributed import KilledWorker

        # Not `result(timeout=...)`: a time-out that falls while Dask fetches the result breaks it.
        while not future.done():
            if self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
                raise RunStopped("The run was stopped.")
        try:
            return future.result()
        except (HarnessError, KilledWorker):
            raise
        except Exception as error:
            raise RunStopped(
                f"The Dask cluster failed ({type(error).__name__}: {error}); check that it is "
                "up and that its workers have causal-harness, then run the command again."
            ) from None


@dataclass(frozen=True)
class _MethodFiles:
    """A user's method, which a Dask worker has no other way to read."""

    contents: tuple[tuple[str, bytes], ...]
    entry: str
    """The file to load, or nothing for the whole folder, and then its parameters."""

    @classmethod
    def of(cls, method: Method) -> _MethodFiles | None:
        if not method.reloadable or method.origin not in ("file", "submission"):
            return None
        files = {method.source.name: method.source, **method.helper_files}
        entry = "" if method.is_folder else f"/{method.source.name}"
        contents = tuple((name, path.read_bytes()) for name, path in files.items())
        return cls(contents, entry + format_parameters(method.parameters))


@dataclass
class _Parcel:
    inputs: CellInputs
    source: Source | None
    files: _MethodFiles | None
    code_sha256: str
    asked: list[Sequence[Call]] = field(default_factory=list)

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        assert self.source is not None
        self.asked.append(calls)
        return self.source.complete_all(calls)


def _perform(parcel: _Parcel) -> tuple[Outcome | None, list[Sequence[Call]]]:
    """On a Dask worker. The outcome is None if a reply is missing."""
    if parcel.code_sha256 != code_sha256():
        raise InputError("A Dask worker has another version of causal-harness; install the same.")
    inputs, files = parcel.inputs, parcel.files
    if files:
        spec = f"{_unpacked(files.contents)}{files.entry}"
        inputs = replace(inputs, method=replace(inputs.method, spec=spec))
    try:
        return perform(inputs, _pool(), parcel.complete_all), parcel.asked
    except CellFailed:
        if not parcel.asked:
            raise
        return None, parcel.asked


@cache
def _pool() -> Pool:
    from distributed import get_worker

    pool = Pool(get_worker().state.nthreads)
    atexit.register(pool.close)
    return pool


@cache
def _unpacked(contents: tuple[tuple[str, bytes], ...]) -> Path:
    folder = tempfile.TemporaryDirectory(prefix="harness-method-")
    atexit.register(folder.cleanup)
    for name, content in contents:
        write_atomic(Path(folder.name, name), content)
    return Path(folder.name)
