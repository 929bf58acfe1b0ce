"""Turn the parameters that the library's messages name into the running command's flags.

`harness.errors` says how a message names a parameter.
"""

import ast
import re
import shlex
import sys
from functools import cache
from typing import Any

import typer

# A parameter that is not here has the name of its flag, or of the command's own argument.
_OTHER_FLAGS = {
    "served_model": "--as",
    "provider": "--model",
    "options": "--option",
    "suites": "--suite",
    "metrics": "--metric",
}
# It stands apart as a word does, so it is no part of a path.
_PARAMETER = r"(?<![^\s(])`(?P<name>[a-z_]+)(?:=(?P<value>[^`\n]+))?`(?=[.,;:)]*(?:\s|$))"
_CITED = r"""(?<!\w)(?P<mark>['"])(?:\\.|[^\\\n])*?(?P=mark)(?!\w)|“[^”]*”|\n[ \t].*"""
_NAMED = re.compile(f"{_CITED}|{_PARAMETER}")
_LAST_ALTERNATIVE = re.compile(rf"{_CITED}|(?P<advice>, or (?:(?!, or )[^.;\n])+)(?=\.(?:\s|$))")

# Click keeps its current context by thread, and notices come from other threads too.
_running: dict[str, str] = {}


def name_flags_of(context: typer.Context | None) -> None:
    """From now on, messages are for the command that this context of `harness` invokes."""
    _running.clear()
    if context:
        group: Any = context.command
        _running.update(_flags(group.get_command(context, context.invoked_subcommand)))


def with_flags(message: str) -> str:
    """`message`, with `max_calls=5` as --max-calls 5.

    A last alternative (", or ...") that only other commands offer is left out. Any other name
    without a flag stays, as it may be a key of benchmark.toml.
    """
    if not _running or "`" not in message:
        return message
    return _NAMED.sub(_as_flag, _LAST_ALTERNATIVE.sub(_if_offered, message))


def _as_flag(found: re.Match[str]) -> str:
    if _is_ours(found) and found["name"] in _running:
        return _spelt(_running[found["name"]], found["value"])
    return found[0]


def _if_offered(found: re.Match[str]) -> str:
    names = {each["name"] for each in _NAMED.finditer(found["advice"] or "") if _is_ours(each)}
    if not names or names & _running.keys():
        return found[0]
    return "" if names <= _names_in_any_command() else found[0]


@cache
def _names_in_any_command() -> set[str]:
    from harness.cli import build_app

    group: Any = typer.main.get_command(build_app())
    return {name for command in group.commands.values() for name in _flags(command)}


def _is_ours(found: re.Match[str]) -> bool:
    return bool(found["name"]) and not any(found[0] in typed for typed in sys.argv)


def _flags(command: Any) -> dict[str, str]:
    """Each flag of a command, by the names that the library may have for it."""
    flags = {
        name: flag
        for each in command.params
        if (flag := each.opts[0]).startswith("--")
        for name in (each.name, flag[2:].replace("-", "_"))
    }
    return flags | {name: flag for name, flag in _OTHER_FLAGS.items() if flag in flags.values()}


def _spelt(flag: str, written: str | None) -> str:
    try:
        value = ast.literal_eval(written or "True")
    except (ValueError, SyntaxError):  # A placeholder, such as COLUMN.
        return f"{flag} {written}"
    if value is True:
        return flag
    if isinstance(value, dict):
        words = [f"{key}={each}" for key, each in value.items()]
    else:
        words = [",".join(map(str, value)) if isinstance(value, list) else str(value)]
    return " ".join(f"{flag} {shlex.quote(word)}" for word in words)
