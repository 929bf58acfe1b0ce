"""Run one method on a user's own table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from harness.data import clean_table, match_name
from harness.data.inputs import as_descriptions, as_frame, as_names, column_names
from harness.data.problem import Engine
from harness.errors import InputError
from harness.graph import Graph
from harness.llm import LiveSettings, Provider
from harness.methods import Method, load_method
from harness.methods.calling.own_table import call_method
from harness.runs.replies.sources import open_store

if TYPE_CHECKING:
    import pandas as pd


def discover(
    data: pd.DataFrame | str | Path,
    method: str | Path | Method,
    *,
    variables: Mapping[str, str] | str | Path | None = None,
    domain: str = "",
    protected: str | None = None,
    outcome: str | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    provider: Provider | None = None,
    engine: Engine = "fast",
    seed: int = 0,
) -> Graph:
    """A causal graph over the columns of a DataFrame or a file.

    A method that asks a model needs a `provider`, which `open_model` gives, and is helped by
    `variables`, which describes the columns.
    """
    found, frame = load_method(method), as_frame(data)
    names, roles = column_names(frame), [name for name in (protected, outcome) if name]
    table = clean_table(
        frame, keep=roles, categorical=as_names(categorical), ignore=as_names(ignore)
    )
    problem = table.problem(
        descriptions=as_descriptions(variables, names),
        domain=domain,
        protected=protected and match_name(protected, names),
        outcome=outcome and match_name(outcome, names),
        seed=seed,
        engine=engine,
    )
    return call_method(found, problem, provider).with_warnings(*table.warnings)


@contextmanager
def open_model(
    model: str,
    live: LiveSettings | None = None,
    *,
    cassettes: str | Path | None = None,
    table: str = "table",
    cell: str = "calls",
    seed: int = 0,
) -> Iterator[Provider]:
    """A provider for one run on your own data. `table` and `cell` name its cassette.

    With `live`, replies that are not stored are bought and stored; without, nothing is sent.
    """
    store = open_store(model, cassettes, live)
    if store is None:
        raise InputError("The simulated expert knows only benchmarks; name a real --model.")
    again = "the same command without --offline"
    with store, store.provider(f"data-{table}", f"{cell}.r{seed}", seed, again) as provider:
        yield provider
