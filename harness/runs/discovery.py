"""Run one method on a user's own table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.data import Problem, clean_table, match_name, read_table, read_variables
from harness.data.problem import Engine
from harness.errors import CellFailed, InputError
from harness.graph import Graph
from harness.llm import LiveSettings
from harness.methods import Method, load_method
from harness.runs.cells import is_simulated
from harness.runs.models import open_store
from harness.runs.sweep import check_engine
from harness.runs.tasks import Meter, solve_here

if TYPE_CHECKING:
    import pandas as pd

    Data = pd.DataFrame | str | Path
    Variables = Mapping[str, str] | str | Path | None


def discover(
    data: Data,
    method: str | Path | Method,
    *,
    variables: Variables = None,
    domain: str = "",
    protected: str | None = None,
    outcome: str | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    engine: Engine = "fast",
    seed: int = 0,
    model: str | None = None,
    live: LiveSettings | None = None,
    cassettes: str | Path | None = None,
) -> Graph:
    """A causal graph over the columns of a DataFrame or a file.

    `variables` describes the columns to a model. With `live`, replies that `cassettes` lacks are
    bought and stored there; without it, nothing is sent.
    """
    found, frame = load_method(method), as_frame(data)
    roles = [name for name in (protected, outcome) if name]
    table = clean_table(frame, keep=roles, categorical=categorical, ignore=ignore)
    names = list(table.frame.columns)
    problem = table.problem(
        descriptions=descriptions(variables, frame),
        domain=domain,
        protected=protected and match_name(protected, names),
        outcome=outcome and match_name(outcome, names),
        seed=seed,
        engine=engine,
    )
    graph = solve(found, problem, label(data), model=model, live=live, cassettes=cassettes)
    return graph.with_warnings(*table.warnings)


def as_frame(data: Any) -> pd.DataFrame:
    import pandas as pd

    if isinstance(data, pd.DataFrame):
        return data
    if not isinstance(data, str | Path):
        raise InputError(f"The data are a {type(data).__name__}; give a DataFrame or a file's path.")
    return read_table(data)


def label(data: Data) -> str:
    """The folder, among a model's cassettes, of the calls about this table."""
    return f"data-{Path(data).stem}" if isinstance(data, str | Path) else "data"


def descriptions(variables: Variables, frame: pd.DataFrame) -> dict[str, str]:
    names = [str(name) for name in frame.columns]
    if isinstance(variables, str | Path):
        return dict(read_variables(variables, names))
    return {match_name(name, names): text for name, text in (variables or {}).items()}


def solve(
    method: Method,
    problem: Problem,
    folder: str = "data",
    *,
    model: str | None = None,
    live: LiveSettings | None = None,
    cassettes: str | Path | None = None,
) -> Graph:
    """The method's graph. A failure is raised, as there is no record to hold it."""
    check_engine(problem.engine)
    if not 0 <= problem.seed < 2**32:
        raise InputError(f"--seed cannot be {problem.seed}; give a whole number from 0.")
    cautions: list[str] = []
    if not method.uses_model:
        answer = solve_here(method, problem, None, Meter(None))
    elif not model or is_simulated(model):
        raise InputError(f"{method.name} asks a language model; name a real one with --model.")
    else:
        with ExitStack() as stack:
            store = open_store(model, cassettes, live)
            assert store is not None
            stack.enter_context(store)
            cell = f"{method.name}.r{problem.seed}"
            again = "the same command without --offline"
            provider = stack.enter_context(store.provider(folder, cell, problem.seed, again))
            answer = solve_here(method, problem, model, Meter(provider.complete_all))
            cautions = provider.cautions() + store.warnings
    if answer.error:
        raise (InputError if answer.bad_input else CellFailed)(answer.error)
    if answer.failed_replies:
        cautions.append(f"{answer.failed_replies} of the model's replies were unreadable or cut off.")
    return answer.graph.with_warnings(*cautions)
