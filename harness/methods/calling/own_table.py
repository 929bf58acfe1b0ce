"""Call a method on a user's table, where a failure is an error and not a record."""

from dataclasses import replace

from harness.data.problem import Problem
from harness.errors import CellFailed, HarnessError, InputError, unknown_name
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import Method


def check_engine(engine: str) -> None:
    if engine not in ("fast", "library"):
        raise unknown_name("engine", engine, ("fast", "library"))


def call_method(method: Method, problem: Problem, provider: Provider | None) -> Graph:
    check_engine(problem.engine)
    if not 0 <= problem.seed < 2**32:
        raise InputError(f"--seed cannot be {problem.seed}; give a whole number from 0.")
    if not method.uses_model:
        provider = None
    elif provider is None:
        raise InputError(f"{method.name} asks a language model; name one with --model.")
    try:
        # The copy keeps a method from changing the audited data.
        graph = method(replace(problem, data=problem.data.copy()), provider)
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        raise CellFailed(f"{method.name} raised {type(error).__name__}: {error}") from error
    if not isinstance(graph, Graph) or not set(graph.nodes) <= set(problem.variables):
        raise CellFailed(f"{method.name} must return Graph(problem.variables, edges).")
    notes = [*graph.warnings, *(provider.warnings + provider.cautions() if provider else ())]
    if provider and (failed := provider.usage.failed_replies):
        if not provider.usable_replies:
            raise CellFailed("None of the model's replies could be used; try another --model.")
        notes.append(f"{failed} of the model's replies were unreadable or cut off.")
    edges = graph.edges, graph.undirected
    return Graph(problem.variables, *edges, graph.confidence, notes, graph.trace)
