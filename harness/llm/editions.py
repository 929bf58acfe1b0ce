"""Editions: the prompts and the readers of replies that a recording was made with.

A method's later prompts quote what was read from earlier replies, so a change to either a prompt
or a reader would void every cassette. Such a change starts a new edition instead.
"""

from contextlib import AbstractContextManager

from harness.errors import InputError
from harness.llm.ambient import Ambient

FIRST_EDITION, NEWEST_EDITION = 1, 2

_in_use: Ambient[int] = Ambient("edition")


def edition_in_use() -> int:
    """That of the provider which the running method was given, or else the newest."""
    editions = set(_in_use.candidates()) or {NEWEST_EDITION}
    if len(editions) > 1:
        raise InputError(
            "Methods of two editions are running at once, and this thread belongs to neither; "
            "start it with contextvars.copy_context().run."
        )
    return editions.pop()


def using_edition(edition: int) -> AbstractContextManager[None]:
    return _in_use.holding(edition)


def at_least_edition(first: int) -> AbstractContextManager[None]:
    """For a method that came with edition `first`, and so has no recording of an earlier one."""
    return using_edition(max(first, edition_in_use()))
