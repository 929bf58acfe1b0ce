"""How a function becomes a method."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from harness.graph import Graph

MethodFunction = TypeVar("MethodFunction", bound=Callable[..., Graph])


@dataclass(frozen=True)
class Declaration:
    """What the `method` decorator says about a function."""

    name: str
    uses_model: bool
    uses_data: bool
    floor: bool
    version: int


def method(
    name: str,
    *,
    uses_model: bool = False,
    uses_data: bool = True,
    floor: bool = False,
    version: int = 1,
) -> Callable[[MethodFunction], MethodFunction]:
    """Declare `function(problem, provider, *, parameter=default, ...) -> Graph` as a method.

    `uses_data=False` says that only names and descriptions matter to it. `floor=True` marks a
    trivial baseline. Raise `version` when the method's answers change.
    """

    def declare(function: MethodFunction) -> MethodFunction:
        declaration = Declaration(name, uses_model, uses_data, floor, version)
        setattr(function, "declaration", declaration)  # noqa: B010
        return function

    return declare
