"""Printing: results go to standard output, and everything else to standard error."""

import json
import sys
from typing import Annotated, Any

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def note(message: str) -> None:
    print(message, file=sys.stderr)


def split_names(text: str | None) -> list[str]:
    """Split `a,b[x=1,y=2]` at the commas outside brackets."""
    names, depth = [""], 0
    for character in text or "":
        depth += (character == "[") - (character == "]")
        if character == "," and depth <= 0:
            names.append("")
        else:
            names[-1] += character
    return [name.strip() for name in names if name.strip()]
