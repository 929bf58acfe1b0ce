"""Errors that users see. Each is one sentence that names the cause and the fix.

An error, a notice or a warning names a parameter in backticks, as `max_cost` or, with a value in
Python, as `decimal="comma"`. The command line prints its own flag in that place. It leaves alone
whatever is in quotes or on an indented line, so cite a user's text with `!r` or `cited`. Advice
that some commands cannot follow goes last, after ", or", where they leave it out.
"""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_NAMES_LISTED = 30


class HarnessError(Exception):
    """The base of every error that is shown without a traceback."""

    exit_status = 1


class CheckFailed(HarnessError):
    """A comparison with stored results, or a conformance check, did not hold."""


class CellFailed(HarnessError):
    """One method could not finish on one problem. A run goes on with its other cells."""


class InputError(HarnessError):
    """An argument or a file is not usable."""

    exit_status = 2


class ServiceError(HarnessError):
    """The model's service failed in a way that stops the whole run."""

    exit_status = 3


class RunStopped(HarnessError):
    """A run cannot go on, for instance at its spending limit. What it stored is kept."""


def cited(text: str) -> str:
    """Somebody else's words, in quotes if a part of them could be taken for a parameter."""
    return f"“{text}”" if "`" in text else text


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """An error that offers the nearest valid name, and all of them if they are few."""
    names = list(valid)
    by_folded = {candidate.casefold(): candidate for candidate in names}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    hint = f" (did you mean {by_folded[nearest[0]]!r}?)" if nearest else ""
    listed = ", ".join(map(cited, names[:_MOST_NAMES_LISTED]))
    if len(names) > _MOST_NAMES_LISTED:
        listed += f" and {len(names) - _MOST_NAMES_LISTED} more"
    return InputError(f"There is no {kind} {name!r}{hint}; choose from {listed or 'nothing'}.")
