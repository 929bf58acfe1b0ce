"""Run live calls on a fixed number of threads, and stop them all at the first lasting fault."""

import itertools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future

from harness.errors import RunStopped
from harness.llm.interaction import Interaction

_Job = tuple[Callable[[], Interaction], "Future[Interaction]"]


class Dispatcher:
    def __init__(self, concurrency: int) -> None:
        self.stopping = threading.Event()
        self._reason: BaseException = RunStopped("The run was stopped.")
        self._jobs: queue.PriorityQueue[tuple[float, int, _Job | None]] = queue.PriorityQueue()
        self._arrival = itertools.count()
        self._concurrency = concurrency
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def submit(self, fetch: Callable[[], Interaction], rank: float) -> "Future[Interaction]":
        """Jobs of a lower rank go first."""
        future: Future[Interaction] = Future()
        with self._lock:
            if self.stopping.is_set():
                raise self._reason
            self._jobs.put((rank, next(self._arrival), (fetch, future)))
            if len(self._threads) < self._concurrency:
                # Daemons, so that a second Ctrl-C need not wait for a slow reply.
                self._threads.append(threading.Thread(target=self._work, daemon=True))
                self._threads[-1].start()
        return future

    def stop(self, reason: BaseException | None = None) -> None:
        """Send nothing more. Calls in flight still end, and are stored."""
        with self._lock:
            if not self.stopping.is_set():
                self._reason = reason or self._reason
                self.stopping.set()
                for _ in self._threads:
                    self._jobs.put((float("inf"), next(self._arrival), None))

    def join(self) -> None:
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while job := self._jobs.get()[2]:
            fetch, future = job
            try:
                if self.stopping.is_set():
                    raise self._reason
                future.set_result(fetch())
            except Exception as error:
                self.stop(error)
                future.set_exception(self._reason)
