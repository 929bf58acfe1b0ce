"""A problem's table as the array that a numerical search needs, and its answer as a graph."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from harness.data.problem import Problem
from harness.errors import InputError
from harness.graph import Graph
from harness.learning.arrays import Floats, Pattern
from harness.learning.redundancy import redundant_columns

FEWEST_ROWS = 4


@dataclass(frozen=True)
class Columns:
    """The columns that a search can use. The others stay in the graph, without edges."""

    variables: tuple[str, ...]
    names: tuple[str, ...]
    """The variables that `values` holds."""
    values: Floats
    discrete: bool
    """Whether `values` are to be read as states, not as quantities."""
    warnings: tuple[str, ...]

    def graph(self, pattern: Pattern | None = None) -> Graph:
        """The graph of a pattern over `names`; without one, the empty graph."""
        if pattern is None:
            return Graph(self.variables, warnings=self.warnings)
        directed, undirected = self._pairs(pattern & ~pattern.T), self._pairs(pattern & pattern.T)
        return Graph(self.variables, directed, undirected, warnings=self.warnings)

    def _pairs(self, matrix: Pattern) -> list[tuple[str, str]]:
        return [(self.names[i], self.names[j]) for i, j in np.argwhere(matrix).tolist()]


def usable_columns(problem: Problem, *, least_squares: bool = False) -> Columns:
    """Set aside constant and repeated columns, and say so.

    A table is discrete if all of its columns are. A `least_squares` search reads every table as
    quantities and, as it inverts no covariance, can keep a column that is a sum of others.
    """
    variables, values = problem.variables, _numbers(problem)
    categorical = {i for i, name in enumerate(variables) if name in problem.discrete}
    # Of two equal columns, keep the one that an audit is about.
    roles = (problem.protected, problem.outcome)
    order = sorted(range(len(variables)), key=lambda i: variables[i] not in roles)
    redundant = redundant_columns(values, order, categorical, combinations=False)
    discrete = not least_squares and categorical >= set(order) - set(redundant)
    if not discrete and not least_squares:
        redundant = redundant_columns(values, order, categorical, combinations=True)
    kept = [i for i in range(len(variables)) if i not in redundant]

    warnings = [
        _set_aside(variables[column], [variables[i] for i in sources])
        for column, sources in redundant.items()
    ]
    if not discrete:
        coded = [variables[i] for i in kept if i in categorical and len(set(values[:, i])) > 2]
        if coded:
            warnings.append(
                f"The state codes of {', '.join(coded)} were read as quantities, so the order of "
                "their states affects the graph."
            )
    if len(values) <= len(kept):
        warnings.append(f"{len(values)} rows are too few for {len(kept)} variables: expect errors.")
    names = tuple(variables[i] for i in kept)
    return Columns(variables, names, values[:, kept], discrete, tuple(warnings))


def _numbers(problem: Problem) -> Floats:
    advice = "prepare the table with `harness.data.clean_table`"
    try:
        values = problem.data.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The data hold values that are not numbers; {advice}.") from error
    if not np.isfinite(values).all():
        raise InputError(f"The data hold missing or infinite values; {advice}.")
    if len(values) < FEWEST_ROWS:
        raise InputError(
            f"Learning a graph from data takes at least {FEWEST_ROWS} rows, and the table has "
            f"{len(values)}; give it more."
        )
    return values


def _set_aside(name: str, sources: list[str]) -> str:
    if not sources:
        return f"{name} is constant in this sample, so it was left without edges."
    if len(sources) == 1:
        return (
            f"{name} duplicates {sources[0]} in this sample, so it was left without edges; "
            f"an edge of {sources[0]} may belong to either."
        )
    return f"{name} is a weighted sum of {', '.join(sources)}, so it was left without edges."
