"""GoT-CD: propose whole graphs, score them, merge the best and refine the result."""

from harness.data.problem import Problem
from harness.graph import Graph, GrowingDag
from harness.llm.provider import Provider
from harness.methods.got.thoughts import Reasoning, Trace, chain, project
from harness.methods.got.whole_graph import whole_graph_tasks
from harness.methods.prompting import require_branches
from harness.methods.registry import method


@method("got-cd", uses_model=True, uses_data=False)
def got_cd(
    problem: Problem,
    provider: Provider,
    *,
    k: int = 3,
    union: bool = True,
    improve: bool = True,
    split: bool = True,
) -> Graph:
    """Graph-of-Thoughts reasoning over whole graphs. Always a DAG."""
    require_branches(k)
    states = [
        Reasoning(task, provider).run(*chain(k, union, improve))
        for task in whole_graph_tasks(problem, split)
    ]
    dag = GrowingDag()
    projection = project(states, dag)
    return Graph(problem.variables, dag.edges, trace=[*joined_trace(states), projection])


def joined_trace(states: list[Reasoning]) -> Trace:
    if len(states) == 1:
        return states[0].trace
    return [
        step | {"node": f"part {number} of {len(states)}"}
        for number, state in enumerate(states, 1)
        for step in state.trace
    ]
