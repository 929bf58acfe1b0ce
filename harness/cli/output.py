"""Printing: results go to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from harness.cli.parameters import with_flags
from harness.errors import InputError

_MOST_NOTES = 12

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def note(message: str) -> None:
    print(plain(with_flags(message)), file=sys.stderr)


def split_names(text: str | None) -> list[str]:
    """Split `a,b[x=1,y=2]` at the commas outside brackets and quotes."""
    from harness.data.names import split_list

    return split_list(text)


def note_all(messages: Sequence[str]) -> None:
    for message in messages[:_MOST_NOTES]:
        note(message)
    if len(messages) > _MOST_NOTES:
        note(f"... and {len(messages) - _MOST_NOTES:,} more.")


def plain(text: str) -> str:
    """Text from a file or a model, without the characters that command a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text.replace("\r\n", "\n"))


def refuse_if_input(written: Path, *read: Path | None) -> None:
    """Refuse to write over a file that the command reads."""
    if any(path and path.resolve() == written.resolve() for path in read):
        raise InputError(f"{written} is an input, and would be lost; write to another file.")
