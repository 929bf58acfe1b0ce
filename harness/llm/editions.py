"""Editions: the prompts and the readers of replies that a recording was made with.

A method's later prompts quote what was read from earlier replies, so a change to either a prompt
or a reader would void every cassette. Such a change starts a new edition instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

FIRST_EDITION, NEWEST_EDITION = 1, 2

_in_use: ContextVar[int] = ContextVar("edition", default=NEWEST_EDITION)


def edition_in_use() -> int:
    """That of the provider which the running method was given, or else the newest."""
    return _in_use.get()


@contextmanager
def using_edition(edition: int) -> Iterator[None]:
    token = _in_use.set(edition)
    try:
        yield
    finally:
        _in_use.reset(token)
