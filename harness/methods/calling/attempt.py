"""Call a method once, and turn whatever it does into an `Answer`."""

from __future__ import annotations

import re
import traceback
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.chat.readings import Readings
from harness.data.problem import Problem
from harness.errors import CellFailed, HarnessError, InputError
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.calling.relay import Abandoned, Relay
from harness.methods.registry import Method
from harness.sentences import Sentence, why
from harness.storage.plain_json import storable

_LONGEST_REASON = 400


@dataclass(frozen=True)
class Answer:
    graph: Graph
    """On the problem's variables, in their order. Empty if the method failed."""
    error: str | None = None
    bad_input: bool = False
    """Whether the error is the method's refusal of its problem or parameters."""
    failed_replies: int = 0
    usable_replies: int = 0
    readings: Readings = field(default_factory=Readings)
    used_no_reply: bool = False
    """Whether the error is only that no reply could be read."""


def failure(problem: Problem, reason: str, **details: Any) -> Answer:
    return Answer(Graph(problem.variables), reason, **details)


def failed_replies_warning(count: int) -> list[str]:
    return [Sentence("failed-replies", count=count)] if count else []


def attempt(
    method: Method, problem: Problem, relay: Relay | None, *, needs_replies: bool = True
) -> Answer:
    """Only `Abandoned` and Ctrl-C get past this.

    With `needs_replies`, a method that could use none of its replies has failed.
    """
    if relay:
        relay.only_bank = method.asks_only_bank
    provider = Provider(relay) if relay else None
    try:
        returned = method(replace(problem, data=problem.data.copy()), provider)
        graph = _checked(returned, problem)
        if not method.declaration.uses_knowledge:
            graph = problem.knowledge.imposed_on(graph, method.name)
        answer = Answer(graph)
    except (Abandoned, KeyboardInterrupt):
        raise
    except BaseException as error:
        answer = failure(problem, _reason(error, method), bad_input=isinstance(error, InputError))
    if provider is None:
        return answer
    failed = provider.usage.failed_replies
    if needs_replies and failed and not provider.usable_replies and answer.error is None:
        # The trace stays, as it shows what went wrong.
        empty = Graph(problem.variables, warnings=answer.graph.warnings, trace=answer.graph.trace)
        answer = Answer(empty, Sentence("no-usable-reply"), used_no_reply=True)
    graph = answer.graph.with_warnings(*storable(provider.warnings))
    return replace(
        answer,
        graph=graph,
        failed_replies=failed,
        usable_replies=provider.usable_replies,
        readings=provider.readings,
    )


def _checked(graph: object, problem: Problem) -> Graph:
    """A copy of what the method returned, made of plain values only."""
    if not isinstance(graph, Graph):
        kind = "None" if graph is None else f"a {type(graph).__name__}"
        raise CellFailed(Sentence("not-a-graph", message=kind))
    known = set(problem.variables)
    for node in graph.nodes:
        if node not in known:
            raise CellFailed(Sentence("unknown-variable", message=repr(node)))
    try:
        confidence = {
            (str(cause), str(effect)): value
            for (cause, effect), number in graph.confidence.items()
            if cause in known and effect in known and (value := storable(float(number))) is not None
        }
        trace = [storable(dict(step)) for step in graph.trace]
    except (TypeError, ValueError, RecursionError) as error:
        raise CellFailed(Sentence("not-storable", message=str(error))) from None
    warnings = [storable(each if isinstance(each, str) else str(each)) for each in graph.warnings]
    return Graph(
        problem.variables,
        graph.edges,
        graph.undirected,
        confidence,
        warnings,
        trace,
        graph.bidirected,
    )


def _reason(error: BaseException, method: Method) -> str:
    """One line that is the same on every machine, as it is stored."""
    text = " ".join(str(error).split())
    for folder in (method.source.parent, Path.home()):
        if len(folder.parts) > 1:
            text = text.replace(str(folder), "...")
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text)[:_LONGEST_REASON]
    if isinstance(error, HarnessError):
        return storable(why(error, text))
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == str(method.source) and not method.built_in
    ]
    place = Sentence("at-line", line=lines[-1]) if lines else ""
    if isinstance(error, SystemExit):
        return storable(Sentence("method-exited", message=text, place=place))
    kind, message = type(error).__name__, text and f": {text}"
    return storable(Sentence("method-raised", kind=kind, place=place, message=message))
