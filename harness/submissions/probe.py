"""Inside a worker process: call a method while watching what it touches."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from harness.data.problem import Problem
from harness.errors import HarnessError
from harness.methods.calling.attempt import Answer, attempt, failure
from harness.methods.calling.relay import ModelEdition, Relay
from harness.methods.calling.solving import PackedMethod, reseed
from harness.methods.calling.worker_main import ask_parent

_NETWORK_EVENTS = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")


@dataclass
class Observed:
    answer: Answer | None = None
    changed_input: bool = False
    used_network: bool = False
    secrets_read: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Surroundings:
    working_folder: Path
    secrets: Sequence[Path]
    """The folders that hold answers."""


_watching: list[tuple[Observed, Sequence[Path]]] = []


def observe(
    packed: PackedMethod, problem: Problem, model: ModelEdition | None, around: Surroundings
) -> Observed:
    """The network is refused, not only noted."""
    _start_watching()
    reseed(problem)
    os.chdir(around.working_folder)
    seen = Observed()
    _watching[:] = [(seen, around.secrets)]
    try:
        method = packed.unpack()

        def watched(given: Problem, provider: Any, **parameters: Any) -> Any:
            try:
                return method.function(given, provider, **parameters)
            finally:
                same = (
                    given.data.equals(problem.data) and given.descriptions == problem.descriptions
                )
                seen.changed_input = not same

        copy = replace(problem, descriptions=dict(problem.descriptions))
        seen.answer = attempt(
            replace(method, function=watched),
            copy,
            Relay(model, ask_parent) if model else None,
            needs_replies=False,
        )
    except HarnessError as error:
        seen.answer = failure(problem, str(error))
    finally:
        _watching.clear()
    return seen


@cache
def _start_watching() -> None:
    sys.addaudithook(_notice)


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    for seen, secrets in _watching:
        if event in _NETWORK_EVENTS:
            seen.used_network = True
            raise PermissionError("a method may reach a model only through its provider")
        if event == "open" and not isinstance(arguments[0], int):
            path = Path(os.path.realpath(os.fsdecode(arguments[0])))
            if any(map(path.is_relative_to, secrets)):
                seen.secrets_read.append(f"{path.parent.name}/{path.name}")
