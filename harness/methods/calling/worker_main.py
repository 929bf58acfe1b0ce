"""Inside a worker process: take requests from a pipe, one at a time, and answer each.

A request is a function and its arguments. The messages back are `started`, `calls` (to the
model, which only the parent can reach), `result` and `error`.
"""

from __future__ import annotations

import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from harness.llm.provider import Call, Reply
from harness.methods.calling.relay import Abandoned

_inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
_outbox: IO[bytes]
_one_at_a_time = threading.Lock()


def serve() -> None:
    global _outbox
    # The pipes move aside, so that no print or input(), from Python or from C, can touch them.
    requests, _outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        function, arguments = _receive()
        _send("started", None)
        try:
            _send("result", function(*arguments))
        except Abandoned:
            _send("result", None)
        except (Exception, KeyboardInterrupt) as error:
            _send("error", f"{type(error).__name__}: {error}")


def ask_parent(calls: list[Call]) -> list[Reply] | None:
    with _one_at_a_time:
        _send("calls", calls)
        return _receive()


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
