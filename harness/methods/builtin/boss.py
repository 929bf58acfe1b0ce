"""BOSS: search over causal orders for the graph with the best score."""

import math

from harness.data.problem import Problem
from harness.errors import InputError
from harness.graph import Graph
from harness.llm.provider import Provider
from harness.methods.registry import method

_RESTARTS, _WIDE = 50, 50


@method("boss", uses_knowledge=True)
def boss(
    problem: Problem,
    provider: Provider | None = None,
    *,
    restarts: int | None = None,
    sparsity: float = 0.5,
) -> Graph:
    """Best order score search with restarts, on continuous, discrete and mixed tables."""
    from harness.learning.boss.search import best_dag
    from harness.learning.columns import usable_columns
    from harness.learning.edge_rules import EdgeRules
    from harness.learning.orienting import class_of, narrowed
    from harness.methods.required_edges import with_required_edges

    if restarts is not None and (type(restarts) is not int or restarts < 0):
        raise InputError(f"boss's restarts cannot be {restarts!r}; give a whole number, 0 or more.")
    if not 0 <= sparsity < math.inf:
        raise InputError(f"boss's sparsity cannot be {sparsity!r}; give a number, 0 or more.")
    columns = usable_columns(problem, mixed=True).by_name()
    if len(columns.names) < 2:
        return with_required_edges(columns.graph(), problem.knowledge)
    if restarts is None:  # Each takes longer on a wider table, so there are fewer.
        restarts = min(_RESTARTS, round(_RESTARTS * (_WIDE / len(columns.names)) ** 2))
    rules = EdgeRules.of(problem.knowledge, columns.names)
    dag = best_dag(
        columns.values,
        columns.categorical,
        rules,
        restarts=restarts,
        sparsity=sparsity,
        seed=problem.seed,
    )
    return with_required_edges(columns.graph(narrowed(class_of(dag), rules)), problem.knowledge)
