"""Treat a polite kill as Ctrl-C, so that replies in flight, which are paid for, are stored."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_POLITE = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def interrupted_by_termination(stopping: threading.Event) -> Iterator[None]:
    """A program's own handlers are left in place."""
    signalled = False

    def interrupt(*_: object) -> None:
        nonlocal signalled
        # `timeout` and job schedulers signal twice, and a second interrupt would end the wait.
        if not (signalled or stopping.is_set()):
            signalled = True
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in _POLITE if is_main and signal.getsignal(each) is signal.SIG_DFL]
    for each in taken:
        signal.signal(each, interrupt)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
