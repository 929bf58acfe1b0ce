"""A long-lived process in which methods run, so that a crash or a hang costs one cell."""

from __future__ import annotations

import json
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from harness.errors import CellFailed, HarnessError, InputError
from harness.llm.key_variables import without_keys
from harness.llm.provider import Call, Reply
from harness.sentences import Sentence

# multiprocessing would import the caller's script again, and talks over sockets.
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from harness.methods.calling.worker_main import serve; serve()"
)
_THREAD_COUNTS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
    *("BLIS_NUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS"),
)
_SECONDS_BETWEEN_LOOKS = 0.25
TIME_LIMIT = 600
"""The seconds that a method may compute on one problem, unless it is given others."""


class TimedOut(CellFailed):
    """A method used up its time."""


def check_time_limit(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise InputError(f"`time_limit` cannot be {seconds:g}; give a number of seconds.")


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps([str(path) for path in sys.path])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_environment(),
            start_new_session=True,
        )
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._has_started = False
        self._stopping = threading.Lock()
        threading.Thread(target=self._listen, args=(self._process.stdout,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        time_limit: float | None = None,
        relay: Callable[[list[Call]], list[Reply] | None] | None = None,
    ) -> Any:
        """`function(*arguments)`, run in the process. Raises `CellFailed` if it does not return.

        `relay` answers its calls to the model. Neither that time nor the process's start, with
        the libraries that the arguments need, counts against the limit.
        """
        self._send((function, arguments))
        kind, value = self._wait_until_started()
        left = time_limit or math.inf
        while kind in ("started", "calls"):
            if kind == "calls":
                self._send(relay(value) if relay else None)
            began = time.monotonic()
            kind, value = self._receive(left)
            left -= time.monotonic() - began
        if kind not in ("result", "error"):
            self.stop()
        if kind == "result":
            return value
        if kind == "late":
            raise TimedOut(Sentence("timed-out", seconds=time_limit))
        raise CellFailed(
            value if kind == "error" else Sentence("process-ended", message=self._fate())
        )

    def stop(self) -> None:
        """End the process, and any that the method started."""
        if not self._stopping.acquire(blocking=False):
            return
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        with suppress(OSError, ValueError):
            self._pipe().close()

    def _wait_until_started(self) -> tuple[str, Any]:
        kind, value = self._receive(math.inf)
        if kind != "started" and not self._has_started:
            self.stop()
            raise HarnessError(
                f"A worker process {self._fate()} as it started; check that "
                f"`{sys.executable} -c 'import harness.runs'` works and prints nothing."
            )
        self._has_started = True
        return kind, value

    def _pipe(self) -> IO[bytes]:
        assert self._process.stdin is not None
        return self._process.stdin

    def _send(self, message: Any) -> None:
        # Wrapped as bytes, so that the worker's listening thread never has to import anything.
        packet = pickle.dumps(pickle.dumps(message))
        with suppress(OSError, ValueError):  # If it has died, `_receive` finds that out.
            self._pipe().write(packet)
            self._pipe().flush()

    def _receive(self, seconds: float) -> tuple[str, Any]:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            alive = self.alive
            with suppress(queue.Empty):
                return self._messages.get(timeout=min(left, _SECONDS_BETWEEN_LOOKS))
            # A child of the method can hold the pipe open after the worker's death.
            if not alive:
                return "gone", None
        return "late", None

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(Exception):
            while True:
                self._messages.put(pickle.load(pipe))
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=5)  # So that its own exit status is the one reported.
        self._messages.put(("gone", None))

    def _fate(self) -> str:
        status = self._process.wait()
        if status >= 0:
            return f"exited with status {status}"
        with suppress(ValueError):
            name = signal.Signals(-status).name
            hint = ", perhaps for lack of memory" if name == "SIGKILL" else ""
            return f"was ended by {name}{hint}"
        return f"was ended by signal {-status}"


def _environment() -> dict[str, str]:
    """One thread a job, so that cores are not oversubscribed and sums keep one order."""
    fixed = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    return without_keys(os.environ) | fixed | dict.fromkeys(_THREAD_COUNTS, "1")
