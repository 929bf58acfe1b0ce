"""Learn what a method declares, without running a user's code in the command's own process."""

from __future__ import annotations

from dataclasses import dataclass, replace

from harness.data.problem import Problem
from harness.errors import CellFailed, InputError
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.calling.worker import TIME_LIMIT, TimedOut, Worker, check_time_limit
from harness.methods.importing import BrokenMethod
from harness.methods.loading import MethodSpec, load_method, locate
from harness.methods.parameters import split_spec
from harness.methods.registry import Method


def describe_method(spec: MethodSpec, time_limit: float | None = None) -> Method:
    """As `load_method`, but a user's file is imported in a worker, which then ends.

    So a loop, an exit or a print at its top level harms nothing. `time_limit` is in seconds.

    >>> describe_method("pc").uses_model
    False
    """
    check_time_limit(time_limit)
    if callable(spec) or isinstance(locate(name := split_spec(str(spec))[0]), Method):
        return load_method(spec)
    worker, limit = Worker(), time_limit or TIME_LIMIT
    try:
        found = worker.call(_describe, str(spec), time_limit=limit)
    except TimedOut:
        raise BrokenMethod(
            f"{name} did not finish loading within {limit:g} s; move its work into the method's "
            "function, or raise `time_limit`."
        ) from None
    except CellFailed as error:
        raise BrokenMethod(f"{name} could not be loaded; mend the file. {error}") from None
    finally:
        worker.stop()
    if isinstance(found, InputError):
        raise found
    return found


def _describe(spec: str) -> Method | InputError:
    try:
        found = load_method(spec)
    except InputError as error:
        return error
    stand_in = _NotLoaded(found.spec)
    stand_in.__doc__ = found.summary
    declaration = replace(found.declaration, uses_data=found.uses_data)
    return replace(found, function=stand_in, declaration=declaration)


@dataclass
class _NotLoaded:
    """Takes the place of a method's function, and loads it only if it is called."""

    spec: str

    def __call__(self, problem: Problem, provider: Provider | None, **parameters: object) -> Graph:
        return load_method(self.spec).function(problem, provider, **parameters)
