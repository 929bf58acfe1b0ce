"""Flags that several commands share, declared once as the fields of a dataclass."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any


def with_flag_groups(command: Callable[..., Any]) -> Callable[..., Any]:
    """A command in which each parameter of a dataclass type stands for that class's flags."""
    parameters = inspect.signature(command, eval_str=True).parameters

    @wraps(command)
    def run(**values: Any) -> Any:
        return command(**{name: _value(each, values) for name, each in parameters.items()})

    flat = [flag for each in parameters.values() for flag in _flags(each)]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in flat}
    return run


def _flags(parameter: inspect.Parameter) -> Iterator[inspect.Parameter]:
    group = parameter.annotation
    members = inspect.signature(group, eval_str=True).parameters if _is_group(group) else None
    for each in members.values() if members else [parameter]:
        yield each.replace(kind=each.KEYWORD_ONLY)


def _value(parameter: inspect.Parameter, values: dict[str, Any]) -> Any:
    group = parameter.annotation
    if not _is_group(group):
        return values[parameter.name]
    return group(**{each.name: values[each.name] for each in fields(group)})


def _is_group(annotation: Any) -> bool:
    return isinstance(annotation, type) and is_dataclass(annotation)
