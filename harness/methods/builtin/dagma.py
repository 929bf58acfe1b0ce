"""DAGMA: least squares behind a log-determinant barrier against cycles."""

from harness.data.problem import Problem
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("dagma")
def dagma(
    problem: Problem,
    provider: Provider | None = None,
    *,
    penalty: float = 0.03,
    threshold: float = 0.3,
) -> Graph:
    """DAGMA-linear: sparse least squares, made acyclic along a central path."""
    from harness.methods.builtin.weighted import thresholded

    if problem.engine == "library":
        from harness.learning.libraries import dagma as fit
    else:
        from harness.learning.continuous.dagma import dagma as fit
    return thresholded(problem, fit, penalty, threshold)
