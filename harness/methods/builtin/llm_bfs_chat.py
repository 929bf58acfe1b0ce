"""LLM-BFS as Jiralerspong et al. ran it (arXiv 2402.01207): one conversation, with reasoning."""

from collections import deque

from harness.chat.call import Message
from harness.data.problem import Problem
from harness.editions import wording
from harness.editions.wording import edges_so_far, expertise, name_list, variable_list
from harness.graph import Edge, Graph, TraceStep
from harness.llm.provider import Provider
from harness.methods.builtin.llm_bfs import statistics
from harness.methods.registry import method
from harness.sentences import Sentence


@method("llm-bfs-chat", uses_model=True, uses_data="stats")
def llm_bfs_chat(problem: Problem, provider: Provider, *, stats: bool = False) -> Graph:
    """Breadth-first questions in one conversation, with reasoning; `stats` adds correlations."""
    messages: list[Message] = [{"role": "system", "content": expertise(problem)}]

    def ask(subject: str | None, *paragraphs: str) -> list[str]:
        text = "\n\n".join(filter(None, paragraphs))
        names = provider.read_next(
            messages, provider.edition.reasoned_names(problem, text, subject)
        )
        return [name for name in names or () if name in problem.variables]

    roots = ask(
        None,
        wording.CHAT_OPENING,
        variable_list(problem, problem.variables),
        wording.ROOTS_QUESTION,
    )
    trace: list[TraceStep] = [{"step": "Roots", "note": ", ".join(roots) or Sentence("no-roots")}]
    edges: list[Edge] = []
    queue, reached = deque(roots), set(roots)
    while queue:
        node = queue.popleft()
        named = ask(
            node,
            wording.CHAT_ROOTS.format(names=name_list(roots)),
            edges_so_far(edges),
            statistics(problem, node) if stats else "",
            wording.CHAT_QUESTION.format(node=node),
        )
        added = [(node, name) for name in named if name not in roots]
        edges += added
        step: TraceStep = {"step": "Expand", "node": node, "added": added}
        step["dropped"] = [
            {"edge": (node, n), "reason": Sentence("into-root")} for n in named if n in roots
        ]
        trace.append(step)
        queue += [name for name in named if name not in reached]
        reached.update(named)
    missed = [name for name in problem.variables if name not in reached]
    warning = Sentence("unreached", names=missed)
    return Graph(problem.variables, edges, warnings=[warning] * bool(missed), trace=trace)
