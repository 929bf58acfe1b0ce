"""GoT-CD: propose whole graphs, score them, merge the best and refine the result."""

from functools import partial

from harness.data.problem import Problem
from harness.graph import Graph, GrowingDag
from harness.llm.provider import Provider
from harness.methods.got.thoughts import Reasoning, Trace, chain, project, require_branches
from harness.methods.got.whole_graph import WholeGraph, whole_graph_tasks
from harness.methods.registry import method
from harness.sentences import Sentence


@method("got-cd", uses_model=True, uses_data=False)
def got_cd(
    problem: Problem,
    provider: Provider,
    *,
    k: int = 3,
    union: bool = True,
    improve: bool = True,
    split: bool = True,
    together: bool = False,
) -> Graph:
    """Graph-of-Thoughts reasoning over whole graphs. Always a DAG.

    Generate sends one prompt `k` times. With `together`, it asks for `k` graphs in one reply.
    """
    require_branches(k)
    generate, *rest = chain(k, union, improve)
    edition = provider.edition.for_several_graphs if together else provider.edition
    states = [
        Reasoning(task, provider).run(
            partial(_generate_together, task, k) if together else generate, *rest
        )
        for task in whole_graph_tasks(edition, problem, split)
    ]
    dag = GrowingDag()
    projection = project(states, dag)
    return Graph(problem.variables, dag.edges, trace=[*joined_trace(states), projection])


def _generate_together(task: WholeGraph, k: int, state: Reasoning) -> None:
    [graphs] = state.provider.read([task.generate_together(k)])
    state.thoughts = graphs or []
    note = Sentence("graphs-read", read=len(state.thoughts), asked=k)
    state.trace.append({"step": "Generate", "note": note})


def joined_trace(states: list[Reasoning]) -> Trace:
    if len(states) == 1:
        return states[0].trace
    return [
        step | {"node": f"part {number} of {len(states)}"}
        for number, state in enumerate(states, 1)
        for step in state.trace
    ]
