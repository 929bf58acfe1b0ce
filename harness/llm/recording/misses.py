"""Explain why a call is in no cassette."""

import difflib
from collections.abc import Iterable

from harness.errors import CellFailed
from harness.llm.interaction import Identity

_MOST_LINES_SHOWN = 12
_LONGEST_LINE = 200


class NotRecorded(CellFailed):
    """Replay met a call that no cassette holds."""


def not_recorded(
    cell: str, wanted: Identity, recorded: Iterable[Identity], record_command: str
) -> NotRecorded:
    lines = wanted.prompt.splitlines()

    def distance(other: Identity) -> tuple[int, int, str]:
        different_lines = len(set(lines) ^ set(other.prompt.splitlines()))
        return different_lines, len(_changed_settings(wanted, other)), other.key

    message = f"{cell} asks {wanted.model} something that is not recorded; run `{record_command}`."
    nearest = min(recorded, key=distance, default=None)
    if nearest is None:
        return NotRecorded(message)
    changes = [change[:_LONGEST_LINE] for change in _changed_settings(wanted, nearest)]
    diff = list(difflib.unified_diff(nearest.prompt.splitlines(), lines, lineterm="", n=0))[2:]
    changes += [line[:_LONGEST_LINE] for line in diff if not line.startswith("@@")]
    shown = "".join(f"\n  {line}" for line in changes[:_MOST_LINES_SHOWN])
    return NotRecorded(f"{message} Against the nearest recorded call (-), this one (+) has:{shown}")


def _changed_settings(wanted: Identity, recorded: Identity) -> list[str]:
    new, old = ({**each.settings, **each.options} for each in (wanted, recorded))
    return [
        f"{name} is {new.get(name)}, where {old.get(name)} was recorded"
        for name in new | old
        if name != "options" and new.get(name) != old.get(name)
    ]
