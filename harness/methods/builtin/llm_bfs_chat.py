"""LLM-BFS as Jiralerspong et al. ran it (arXiv 2402.01207): one conversation, with reasoning."""

from collections import deque
from functools import partial

from harness.data.problem import Problem
from harness.graph import Edge, Graph, TraceStep
from harness.llm.call import Message
from harness.llm.editions import at_least_edition
from harness.llm.provider import Provider
from harness.methods.builtin.llm_bfs import statistics
from harness.methods.prompting import expertise, name_list, variable_list
from harness.methods.registry import method
from harness.methods.replies import read_names
from harness.methods.traversal import ROOTS_QUESTION, edges_so_far
from harness.methods.wording import REASON_FIRST, wording

OPENING = "We will build a causal graph of these variables, one variable at a time."
CAUSED_QUESTION = "Which variables are caused by {node}?"
_NAMES = f"{REASON_FIRST}: the variables' names, separated by commas"
_FORM = "Use this form:\nReasoning: ...\n<answer>...</answer>"


@method("llm-bfs-chat", uses_model=True, uses_data="stats")
def llm_bfs_chat(problem: Problem, provider: Provider, *, stats: bool = False) -> Graph:
    """Breadth-first questions in one conversation, with reasoning; `stats` adds correlations."""
    messages: list[Message] = [{"role": "system", "content": expertise(problem)}]

    def ask(subject: str | None, *paragraphs: str) -> list[str]:
        # A graph with no cycle has a root, so that question does not offer "none".
        names_or_none = f"{_NAMES}, or the word none" if subject else _NAMES
        text = "\n\n".join(filter(None, paragraphs)) + f" {names_or_none}. {_FORM}"
        read = partial(read_names, variables=problem.variables, subject=subject, role="effects")
        with at_least_edition(2):
            names = provider.ask_next(messages, text, read, second_prompt=wording().again(text))
        return [name for name in names or () if name in problem.variables]

    roots = ask(None, OPENING, variable_list(problem, problem.variables), ROOTS_QUESTION)
    trace: list[TraceStep] = [{"step": "Roots", "note": name_list(roots)}]
    edges: list[Edge] = []
    queue, reached = deque(roots), set(roots)
    while queue:
        node = queue.popleft()
        named = ask(
            node,
            f"Nothing causes these variables: {name_list(roots)}.",
            edges_so_far(edges),
            statistics(problem, node) if stats else "",
            CAUSED_QUESTION.format(node=node),
        )
        added = [(node, name) for name in named if name not in roots]
        edges += added
        step: TraceStep = {"step": "Expand", "node": node, "added": added}
        step["dropped"] = [
            {"edge": (node, n), "reason": "into a root"} for n in named if n in roots
        ]
        trace.append(step)
        queue += [name for name in named if name not in reached]
        reached.update(named)
    missed = [name for name in problem.variables if name not in reached]
    warning = f"No root led to {name_list(missed)}, so the model was not asked for their effects."
    return Graph(problem.variables, edges, warnings=[warning] * bool(missed), trace=trace)
