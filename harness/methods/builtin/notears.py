"""NOTEARS: least squares under a smooth constraint that only DAGs meet."""

from harness.data.problem import Problem
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method


@method("notears")
def notears(
    problem: Problem,
    provider: Provider | None = None,
    *,
    penalty: float = 0.1,
    threshold: float = 0.3,
) -> Graph:
    """Linear NOTEARS: sparse least squares, made acyclic by an augmented Lagrangian."""
    from harness.methods.builtin.weighted import thresholded

    if problem.engine == "library":
        from harness.learning.libraries import notears as fit
    else:
        from harness.learning.continuous.notears import notears as fit
    return thresholded(problem, fit, penalty, threshold)
