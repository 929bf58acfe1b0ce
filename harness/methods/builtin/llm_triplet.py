"""The triplet method of Vashishtha et al. (arXiv 2310.15117): small graphs vote on each pair."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby

from harness.data.problem import Problem
from harness.editions.wording import seeded_order
from harness.errors import InputError
from harness.graph import Edge, Graph, TraceStep, acyclic_subset
from harness.llm.provider import Provider
from harness.methods.questions import reasoned_pair_question
from harness.methods.registry import method
from harness.sentences import Sentence

MOST_VARIABLES = 50

Votes = Counter[Edge | None]
"""For one pair: how many graphs gave each direction, and how many (None) gave no edge."""


@method("llm-triplet", uses_model=True, uses_data=False)
def llm_triplet(problem: Problem, provider: Provider) -> Graph:
    """Ask for the graph of every three variables, and let those vote. Always a DAG."""
    names = problem.variables
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"llm-triplet would make {math.comb(len(names), 3):,} calls for {len(names)} "
            f"variables; give it at most {MOST_VARIABLES}, or use llm-bfs-chat."
        )
    triples = list(combinations(sorted(names), 3))
    votes = {pair: Votes() for pair in combinations(sorted(names), 2)}
    edition = provider.edition
    graphs = provider.read([edition.reasoned_graph(problem, _shown(problem, t)) for t in triples])
    for triple, edges in zip(triples, graphs, strict=True):
        for pair in combinations(triple, 2) if edges is not None else ():
            votes[pair].update({pair, pair[::-1]}.intersection(edges or ()) or [None])
    tied = [pair for pair, count in votes.items() if len(_leaders(count)) != 1]
    ordered = (seeded_order(problem, pair) for pair in tied)
    asked = [reasoned_pair_question(edition, problem, pair, whole=True) for pair in ordered]
    settled = [edge for answer in provider.read(asked) for edge in answer or ()]

    leaders = (_leaders(count) for count in votes.values())
    elected = [found[0] for found in leaders if len(found) == 1 and found[0]]
    by_edge = {edge: votes[min(edge), max(edge)] for edge in elected + settled}
    kept = _surest_dag(by_edge)
    dropped = [edge for edge in by_edge if edge not in kept]
    trace: list[TraceStep] = [
        {"step": "Vote", "note": Sentence("graphs-asked", count=len(triples)), "added": elected},
        {"step": "Break ties", "note": Sentence("pairs-tied", count=len(tied)), "added": settled},
        {
            "step": "Remove cycles",
            "dropped": [{"edge": e, "reason": Sentence("too-unsure")} for e in dropped],
        },
    ]
    shares = {e: round(by_edge[e][e] / by_edge[e].total(), 3) for e in kept if by_edge[e].total()}
    return Graph(names, kept, confidence=shares, trace=trace)


def _shown(problem: Problem, triple: Sequence[str]) -> list[str]:
    # Models favour the order in which the variables are listed.
    return random.Random(f"{problem.seed} {triple}").sample(triple, 3)


def _leaders(votes: Votes) -> list[Edge | None]:
    return [choice for choice, count in votes.items() if count == max(votes.values())]


def _surest_dag(votes: Mapping[Edge, Votes]) -> list[Edge]:
    """The edges below the highest threshold on their votes' entropy that leaves no cycle."""

    def entropy(edge: Edge) -> float:
        shares = [count / votes[edge].total() for count in votes[edge].values()]
        return round(-sum(share * math.log2(share) for share in shares), 9) if shares else math.inf

    kept: list[Edge] = []
    for _, level in groupby(sorted(votes, key=entropy), entropy):
        wider = [*kept, *level]
        if len(acyclic := acyclic_subset(wider)) < len(wider):
            # No threshold parts a cycle among the surest edges, so the closing edges go.
            return kept or acyclic
        kept = wider
    return kept
