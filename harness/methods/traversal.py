"""The breadth-first walk that LLM-BFS and GoT-CD-BFS share."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from harness.data.problem import Problem
from harness.graph import Edge
from harness.methods.prompting import name_list

ROOTS_QUESTION = "Which of these variables are not caused by any of the others?"
EFFECTS_QUESTION = "Which of the other variables are directly caused by {node}?"
CAUSES_QUESTION = "Which of the other variables directly cause {node}?"


def breadth_first(
    problem: Problem, roots: Sequence[str], effects_of: Callable[[str], Sequence[str]]
) -> Iterator[str]:
    """Each variable once. `effects_of` is read after the caller has dealt with the variable.

    When the queue runs dry, the walk starts again from the first variable not yet reached, so
    that one missed root does not hide all that lies below it.
    """
    seen: set[str] = set()
    for starts in (roots, *([name] for name in problem.variables)):
        queue = deque(starts)
        while queue:
            if (node := queue.popleft()) not in seen:
                seen.add(node)
                yield node
                queue.extend(effects_of(node))


def edges_so_far(edges: Sequence[Edge]) -> str:
    """One line for each cause, so that the text only ever grows at its end."""
    lines = [
        f"{cause} -> {name_list(effect for _, effect in group)}"
        for cause, group in groupby(edges, key=lambda edge: edge[0])
    ]
    return "\n".join(["Causal relations found so far:", *lines]) if lines else ""
