"""The parameters in a method's name, as in `got-cd[k=5,improve=false]`."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from harness.errors import InputError, unknown_name

_BRACKETS = re.compile(r"(.+)\[([^\[\]/\\]*)\]")
_BOOLEANS = {"true": True, "false": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


def split_spec(spec: str) -> tuple[str, str]:
    """A method's name or path, and the text between its brackets."""
    match = _BRACKETS.fullmatch(spec.strip())
    return (match[1].strip(), match[2]) if match else (spec.strip(), "")


def expand_grid(spec: str) -> list[str]:
    """One spec for each combination, where a parameter has several values.

    >>> expand_grid("got-cd[k=1,5,improve=false]")
    ['got-cd[k=1,improve=false]', 'got-cd[k=5,improve=false]']
    """
    name, text = split_spec(spec)
    choices: list[list[str]] = []
    for piece in filter(None, map(str.strip, text.split(","))):
        if choices and "=" not in piece:
            choices[-1].append(f"{choices[-1][0].partition('=')[0]}={piece}")
        else:
            choices.append([piece])
    return [f"{name}[{','.join(chosen)}]" for chosen in product(*choices)] if choices else [spec]


def read_parameters(text: str, function: Callable[..., Any], name: str) -> dict[str, Any]:
    """The settings in `text` that differ from the function's defaults, in its own order."""
    defaults = {
        parameter.name: parameter.default
        for parameter in list(inspect.signature(function).parameters.values())[2:]
        if parameter.default is not parameter.empty
    }
    given: dict[str, Any] = {}
    for setting in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if given and not equals and key not in defaults:
            raise InputError(
                f"{name}[{text}] is a grid, which only a suite can run; give each parameter one "
                "value."
            )
        if key not in defaults:
            raise unknown_name(f"{name} parameter", key, defaults)
        if not equals or not value:
            raise InputError(f"The parameter {key} has no value; write {name}[{key}=VALUE].")
        given[key] = _read_value(value, defaults[key], f"{key} of {name}")
    return {key: given[key] for key in defaults if key in given and given[key] != defaults[key]}


def format_parameters(parameters: Mapping[str, Any]) -> str:
    settings = [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in parameters.items()
    ]
    return f"[{','.join(settings)}]" if settings else ""


def _read_value(text: str, default: Any, label: str) -> Any:
    if isinstance(default, str):
        return text
    readings: dict[type, Any] = {}
    if text.lower() in _BOOLEANS:
        readings[bool] = _BOOLEANS[text.lower()]
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            if math.isfinite(number := kind(text)):
                readings[kind] = number
    if type(default) not in _KINDS:
        return None if text.lower() == "none" else next(iter(readings.values()), text)
    if type(default) not in readings:
        raise InputError(f"The parameter {label} must be {_KINDS[type(default)]}, not {text!r}.")
    return readings[type(default)]
