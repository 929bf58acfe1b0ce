"""Worker processes, started when first needed and kept for the next cell."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Any, Self

from harness.errors import RunStopped
from harness.methods.calling.worker import Worker

TRUSTED = ""


def default_jobs() -> int:
    """The usable cores, up to four, as each job holds its own copy of the libraries."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


class Pool:
    """A stranger's method gets processes of its own, so it cannot touch another's cell."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._idle: list[tuple[str, Worker]] = []
        self._busy: set[Worker] = set()
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, owner: str, function: Callable[..., Any], *arguments: Any, **limits: Any) -> Any:
        worker, returned = self._take(owner), False
        try:
            result = worker.call(function, *arguments, **limits)
            returned = True
            return result
        finally:
            with self._lock:
                self._busy.discard(worker)
                if worker.alive and returned:
                    self._idle.append((owner, worker))
                else:
                    worker.stop()  # After Ctrl-C, the method would otherwise run on.
                # A stranger's cell needs two: one to run it and one to judge it.
                while len(self._idle) > 2 * self._size:
                    self._idle.pop(0)[1].stop()
            if self._closed:
                raise RunStopped("The run was stopped.")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = [*self._busy, *(worker for _, worker in self._idle)]
        for worker in workers:
            worker.stop()

    def _take(self, owner: str) -> Worker:
        with self._lock:
            if self._closed:
                raise RunStopped("The run was stopped.")
            found = next((each for each in self._idle if each[0] == owner and each[1].alive), None)
            if found:
                self._idle.remove(found)
            worker = found[1] if found else Worker()
            self._busy.add(worker)
            return worker
