"""How strongly two columns go together, worded for a prompt."""

import math

import numpy as np

from harness.data.problem import Problem


def pair_statistics(problem: Problem, first: str, second: str) -> str:
    return f"In the data, {first} and {second} show {association(problem, first, second)}."


def node_statistics(problem: Problem, node: str) -> str:
    others = (other for other in problem.variables if other != node)
    lines = [f"- {other}: {association(problem, node, other)}" for other in others]
    return "\n".join([f"How {node} goes with each other variable in the data:", *lines])


def association(problem: Problem, first: str, second: str) -> str:
    """Pearson's r, or its counterpart where a column has three or more unordered states."""
    a, b = (problem.data[name].to_numpy(dtype=float) for name in sorted((first, second)))
    if np.ptp(a) == 0 or np.ptp(b) == 0:
        return "no variation"
    nominal = [
        name in problem.discrete and problem.data[name].nunique() > 2
        for name in sorted((first, second))
    ]
    if not any(nominal):
        return f"correlation {_rounded(np.corrcoef(a, b)[0, 1])}"
    if {first, second} <= problem.discrete:
        return f"Cramér's V {_rounded(_cramers_v(a, b))}"
    groups, values = (a, b) if nominal[0] else (b, a)
    between = sum(
        (groups == state).sum() * (values[groups == state].mean() - values.mean()) ** 2
        for state in np.unique(groups)
    )
    return f"correlation ratio {_rounded(math.sqrt(between / len(values) / values.var()))}"


def _cramers_v(a: np.ndarray, b: np.ndarray) -> float:
    rows, columns = (np.unique(values, return_inverse=True)[1] for values in (a, b))
    counts = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(counts, (rows, columns), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(a)
    return math.sqrt(((counts - expected) ** 2 / expected).sum() / len(a) / (min(counts.shape) - 1))


def _rounded(value: float) -> str:
    # The first rounding keeps a value such as 0.125 from depending on the order of a sum.
    return f"{round(round(float(value), 9), 2) + 0.0:.2f}"
