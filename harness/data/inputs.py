"""What a Python call accepts in place of a file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from harness.data.graph_files.formats import on_names, read_graph
from harness.data.names import match_name, tidy
from harness.data.tables.lists import read_variables
from harness.errors import InputError
from harness.graph import Graph

T = TypeVar("T")


def column_names(frame: pd.DataFrame) -> list[str]:
    return [tidy(name) for name in frame.columns]


def as_graph(
    graph: Any, names: Sequence[str] | None = None, *, encoding: str | None = None
) -> Graph:
    """From a `Graph`, a networkx graph or a file, with its nodes spelt as in `names`."""
    if isinstance(graph, str | Path):
        return read_graph(graph, names, encoding=encoding)
    if hasattr(graph, "is_directed"):
        graph = Graph.from_networkx(graph)
    if not isinstance(graph, Graph):
        raise InputError(
            f"The graph is a {type(graph).__name__}; give a Graph, a networkx graph or a path."
        )
    return graph if names is None else on_names(graph, names)


def as_descriptions(
    variables: Mapping[str, str] | str | Path | None,
    names: Sequence[str],
    *,
    encoding: str | None = None,
    notes: list[str] | None = None,
) -> dict[str, str]:
    if isinstance(variables, str | Path):
        return read_variables(variables, names, encoding=encoding, notes=notes)
    return {match_name(name, names): text for name, text in (variables or {}).items()}


def as_names(given: Iterable[T]) -> list[Any]:
    """One name, where a list of them is expected, is not taken for a list of its letters."""
    return [given] if isinstance(given, str) else list(given)
