"""Inside a worker process: take requests from a pipe, one at a time, and answer each.

A request is a function and its arguments. The messages back are `ready`, `calls` (to the
model, which only the parent can reach), `result` and `error`.
"""

from __future__ import annotations

import os
import pickle
import queue
import random
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from harness.data.problem import Problem
from harness.errors import HarnessError
from harness.llm.provider import Call, Provider, Reply
from harness.methods import load_method
from harness.methods.calling.attempt import Abandoned, Answer, attempt, failure

_inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
_outbox: IO[bytes]


def serve() -> None:
    global _outbox
    # The pipes move aside, so that no print or input(), from Python or from C, can touch them.
    requests, _outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    _send("ready", None)
    while True:
        function, arguments = _receive()
        try:
            _send("result", function(*arguments))
        except Abandoned:
            _send("result", None)
        except Exception as error:
            _send("error", f"{type(error).__name__}: {error}")


def reseed(problem: Problem) -> None:
    """Each cell starts from the same state, whichever cells this process ran before it."""
    random.seed(problem.seed)
    np.random.seed(problem.seed % 2**32)


def run_method(spec: str, problem: Problem, model: str | None) -> Answer:
    reseed(problem)
    with chdir(Path.cwd()), np.errstate():
        try:
            method = load_method(spec)
        except HarnessError as error:
            return failure(problem, str(error))
        return attempt(method, problem, Relay(model) if model else None)


class Relay(Provider):
    """Passes each call to the parent, which holds the cassettes and the key."""

    _one_at_a_time = threading.Lock()

    def complete(self, call: Call) -> Reply:
        return self.complete_all([call])[0]

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        plain = [_plain(call) for call in calls]
        with self._one_at_a_time:
            _send("calls", plain)
            replies: list[Reply] | None = _receive()
        if replies is None:
            raise Abandoned
        return replies


def _plain(call: Call) -> Call:
    """Refuse a malformed call here, where it fails only the method that made it."""
    if not isinstance(call.prompt, str) or not isinstance(call.system, str | None):
        raise TypeError("a prompt must be a string")
    system = None if call.system is None else str(call.system)
    numbers = int(call.max_tokens), int(call.sample), int(call.attempt)
    return Call(str(call.prompt), system, float(call.temperature), *numbers)


def _listen(requests: IO[bytes]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            _inbox.put(pickle.load(requests))
    # The parent is gone, perhaps killed. A method that hangs must not outlive it.
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _receive() -> Any:
    return pickle.loads(_inbox.get())


def _send(kind: str, value: Any) -> None:
    _outbox.write(pickle.dumps((kind, value)))
    _outbox.flush()
