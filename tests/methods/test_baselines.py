import pandas as pd
import pytest

from harness import Problem
from harness.editions.wording import TRIPLET_REQUEST
from harness.errors import InputError
from harness.llm import Provider, Reply
from harness.methods import load_method
from tests.support import Scripted


def problem_of(names, **descriptions):
    return Problem(pd.DataFrame(columns=list(names)), descriptions=descriptions, domain="Letters.")


def tagged(*answers):
    return [f"Some reasoning about P and Q.\n<answer>{answer}</answer>" for answer in answers]


class Triples(Provider):
    """Gives each three variables their graph from a table, and chooses `tie` in a tie."""

    def __init__(self, graphs, tie=""):
        super().__init__("scripted")
        self.graphs, self.tie, self.ties = graphs, tie, 0

    def complete(self, call):
        lines = call.prompt.splitlines()
        if TRIPLET_REQUEST not in lines:
            self.ties += 1
            return Reply(next(line[0] for line in lines if line[3:] == self.tie))
        triple = "".join(sorted(line[2] for line in lines if line.startswith("- ")))
        edges = "\n".join(" -> ".join(edge) for edge in self.graphs.get(triple, "").split())
        return Reply(*tagged(edges or "none"))


def test_the_chat_is_one_growing_conversation_with_no_edge_into_a_root():
    replies = tagged("P", "Q, R", "P, R", "none")
    provider = Scripted(*replies)
    graph = load_method("llm-bfs-chat")(problem_of("PQRS"), provider)
    assert graph.edges == (("P", "Q"), ("P", "R"), ("Q", "R"))
    assert graph.trace[2]["dropped"] == [{"edge": ("Q", "P"), "reason": "into a root"}]
    last = provider.calls[-1].messages
    assert [turn["role"] for turn in last] == ["system", *["user", "assistant"] * 3, "user"]
    assert [turn["content"] for turn in last[2::2]] == replies[:3]
    assert all(call.messages == last[: len(call.messages)] for call in provider.calls)
    assert graph.warnings == ("No root led to S, so the model was not asked for their effects.",)


def test_the_reasoned_pair_shows_only_its_variables_and_may_go_both_ways():
    provider = Scripted(*tagged("C", "D", "D"))
    graph = load_method("llm-pairwise-cot")(problem_of("PQR", P="first", R="third"), provider)
    assert set(graph.edges) == {("P", "Q"), ("Q", "P")}
    assert "- P: first" in provider.calls[0].prompt
    assert "third" not in provider.calls[0].prompt


def test_triplets_vote_and_a_tie_is_asked_about():
    provider = Triples({"PQR": "PQ QR", "PQS": "PQ", "QRS": "RQ"}, tie="R directly causes Q")
    graph = load_method("llm-triplet")(problem_of("PQRS"), provider)
    assert (set(graph.edges), provider.ties) == ({("P", "Q"), ("R", "Q")}, 1)
    assert graph.confidence == {("P", "Q"): 1, ("R", "Q"): 0.5}


def test_a_cycle_of_votes_loses_its_least_sure_edge():
    graphs = {"PQR": "PQ QR", "PQS": "PQ", "QRS": "QR", "PRS": "RP"}
    graph = load_method("llm-triplet")(problem_of("PQRS"), Triples(graphs, "R directly causes P"))
    assert set(graph.edges) == {("P", "Q"), ("Q", "R")}
    assert graph.trace[-1]["dropped"] == [{"edge": ("R", "P"), "reason": "too unsure"}]


def test_a_unanimous_cycle_loses_one_edge_and_not_all():
    graph = load_method("llm-triplet")(problem_of("PQR"), Triples({"PQR": "PQ QR RP"}))
    assert graph.is_dag
    assert len(graph.edges) == 2


def test_too_many_triplets_are_refused_before_any_call():
    with pytest.raises(InputError, match="20,825 calls"):
        load_method("llm-triplet")(problem_of(f"v{n}" for n in range(51)), None)


def test_generate_can_take_its_graphs_from_one_reply():
    provider = Scripted("Graph 1:\nP -> Q\nGraph 2:\nQ -> R\nR -> S", "P -> Q\nR -> S")
    graph = load_method("got-cd[k=2,together=true,improve=false]")(problem_of("PQRS"), provider)
    assert [c["edges"] for c in graph.trace[1]["candidates"]] == [
        [("P", "Q")],
        [("Q", "R"), ("R", "S")],
    ]
    assert (set(graph.edges), len(provider.calls)) == ({("P", "Q"), ("R", "S")}, 2)
