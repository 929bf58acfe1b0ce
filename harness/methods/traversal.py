"""The breadth-first walk that LLM-BFS and GoT-CD-BFS share."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from harness.data.problem import Problem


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
