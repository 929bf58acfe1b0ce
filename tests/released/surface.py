"""What a program can see of the harness: its names, their parameters, its flags and its JSON."""

import inspect

import typer

from harness.cli import build_app


def parameters_of(value):
    """Those that can be passed by position, in order, and those that can be passed by name."""
    try:
        found = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return {
        "positional": [p.name for p in found if p.kind is p.POSITIONAL_OR_KEYWORD],
        "named": [p.name for p in found if p.kind is p.KEYWORD_ONLY],
        "required": [
            p.name
            for p in found
            if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        ],
    }


def flags():
    commands = typer.main.get_command(build_app()).commands
    return {
        name: {each.opts[0]: each.required for each in command.params if each.opts[0][0] == "-"}
        for name, command in commands.items()
    }


def json_fields(value, place=""):
    """The place and kind of every value that is not null."""
    if isinstance(value, dict):
        return {f for key, item in value.items() for f in json_fields(item, f"{place}.{key}")}
    if isinstance(value, list):
        return {f for item in value for f in json_fields(item, f"{place}[]")} | {f"{place}: list"}
    if value is None:
        return {f"{place}: present"}
    kind = {bool: "boolean", str: "text"}.get(type(value), "number")
    return {f"{place}: present", f"{place}: {kind}"}
