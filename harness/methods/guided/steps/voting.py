"""GoT-CD's first step, with each candidate graph counted as votes."""

from harness.data.problem import Problem
from harness.editions.tally import Tally
from harness.llm.provider import Provider
from harness.methods.got.got_cd import joined_trace
from harness.methods.got.thoughts import Generate, Reasoning, require_branches
from harness.methods.got.whole_graph import whole_graph_tasks


def votes_on_graphs(problem: Problem, provider: Provider, k: int, method: str) -> Tally:
    votes = provider.edition.tally(problem, method)
    require_branches(k)
    tasks = whole_graph_tasks(provider.edition, problem)
    states = [Reasoning(task, provider).run(Generate(k)) for task in tasks]
    for task, state in zip(tasks, states, strict=True):
        graphs = [task.well_formed(thought) for thought in state.thoughts]
        asked = [(cause, effect) for cause in votes.names for effect in task.effects]
        state.trace.append(votes.vote_on_graphs(graphs, task.scores(state.thoughts), asked))
    votes.trace += joined_trace(states)
    return votes
