import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from harness import Graph, Problem
from harness.data import random_dag, random_weights, sample_linear
from harness.editions.wording import LISTING
from harness.errors import InputError
from harness.graph import Knowledge
from harness.llm import Provider, Reply
from harness.methods import load_method
from harness.methods.guided.steps.order_questions import OrderQuestions
from harness.metrics import score_graph
from harness.runs.replies.expert import SimulatedExpert
from tests.support import Scripted

POSTERIOR, GUIDED = load_method("order-posterior"), load_method("order-guided")


def system(truth, rows=200, seed=3):
    return Problem(sample_linear(truth, random_weights(truth, seed), rows, seed))


TRUTH = random_dag(11, 14, 3)
PROBLEM = system(TRUTH)
# Data alone cannot tell which way a chain runs.
CHAIN = Graph("abcdef", zip("fbdae", "bdaec", strict=True))


class Watched(Provider):
    """A simulated expert whose replies pass through `edit(call, reply)`."""

    def __init__(self, truth, settings="accuracy=1", edit=lambda call, reply: reply):
        super().__init__("watched")
        self.expert, self.edit = SimulatedExpert(truth, f"simulated-expert[{settings}]"), edit
        self.calls = []

    def complete(self, call):
        self.calls.append(call)
        return self.edit(call, self.expert.complete(call))


def copying(call, reply):
    return Reply(call.prompt.rpartition(LISTING)[2] if LISTING in call.prompt else "A")


def test_the_posterior_gives_a_chance_for_edges_that_it_does_not_keep():
    graph = POSTERIOR(PROBLEM)
    assert graph.is_dag
    assert score_graph(graph, TRUTH)["skeleton_f1"] > 0.9
    assert set(graph.confidence) > set(graph.edges)


def test_the_posterior_says_where_a_direction_is_a_toss_up():
    graph = POSTERIOR(system(Graph("ab", [("a", "b")])))
    assert list(graph.confidence.values()) == pytest.approx([0.5, 0.5], abs=0.08)
    assert len(graph.edges) == 1
    assert "The reverse of" in graph.warnings[0]


def test_a_category_is_not_read_as_a_quantity():
    stream = np.random.RandomState(0)
    group = stream.randint(3, size=300)
    data = pd.DataFrame({"group": group, "y": (group == 1) + stream.normal(size=300)})
    assert len(POSTERIOR(Problem(data, discrete=frozenset({"group"}))).edges) == 1
    assert not POSTERIOR(Problem(data)).edges


def test_a_tier_turns_a_chain_as_the_search_runs():
    known = Knowledge(tiers=[["f"], list("abcde")])
    assert POSTERIOR(replace(system(CHAIN, 1000), knowledge=known)) == CHAIN


def test_more_required_parents_than_a_shortlist_holds():
    truth = random_dag(16, 16, 0)
    required = [(name, truth.nodes[0]) for name in truth.nodes[1:]]
    graph = POSTERIOR(replace(system(truth), knowledge=Knowledge(required=required)))
    assert all(graph.confidence[edge] == 1 for edge in required)
    assert set(required) <= set(graph.edges)


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("columns", [{"a": [0, 1] * 5}, {"a": [0, 1] * 5, "b": [1] * 10}])
def test_one_usable_column_has_no_edges(columns, discrete):
    problem = Problem(pd.DataFrame(columns), discrete=frozenset(columns if discrete else ()))
    assert not POSTERIOR(problem).confidence
    assert not GUIDED(problem, Scripted("a, b")).confidence


def test_good_orders_turn_a_chain():
    assert GUIDED(system(CHAIN), Watched(CHAIN)) == CHAIN


def test_a_model_that_copies_its_listing_changes_nothing():
    assert GUIDED(PROBLEM, Watched(TRUTH, edit=copying)).confidence == POSTERIOR(PROBLEM).confidence


def test_the_data_overrule_a_model_that_is_always_backwards():
    backwards = Graph(TRUTH.nodes, [edge[::-1] for edge in TRUTH.edges])
    graph = GUIDED(PROBLEM, Watched(backwards))
    assert score_graph(graph, TRUTH)["f1"] >= score_graph(POSTERIOR(PROBLEM), TRUTH)["f1"] - 0.08
    assert any("rests mostly on the data" in each for each in graph.warnings)


def test_neither_units_nor_the_order_of_columns_reach_a_prompt():
    scaled = (PROBLEM.data * 10.0 ** np.arange(-5, 6) + 7)[list(reversed(TRUTH.nodes))]
    first, second = Watched(TRUTH, "order=0.7"), Watched(TRUTH, "order=0.7")
    graph = GUIDED(PROBLEM, first)
    assert graph.confidence == GUIDED(replace(PROBLEM, data=scaled), second).confidence
    assert first.calls == second.calls
    assert len(first.calls) > 6


def test_unreadable_orders_keep_within_25_calls():
    chain = Graph(TRUTH.nodes, zip(TRUTH.nodes, TRUTH.nodes[1:], strict=False))
    provider = Watched(
        chain, edit=lambda call, reply: Reply("Hmm.") if LISTING in call.prompt else reply
    )
    graph = GUIDED(system(chain), provider)
    assert 18 < provider.usage.calls <= 25
    assert "Only 0 of 6 causal orders could be read." in graph.warnings


def test_letters_serve_where_a_server_gives_no_log_probabilities():
    def edit(call, reply):
        return copying(call, reply) if LISTING in call.prompt else Reply(reply.text)

    graph = GUIDED(system(CHAIN), Watched(CHAIN, "accuracy=1,noise=0", edit))
    alone = POSTERIOR(system(CHAIN)).confidence
    assert all(graph.confidence[edge] > alone[edge] for edge in CHAIN.edges)
    assert any("without log-probabilities" in each for each in graph.warnings)


def test_a_model_that_thinks_first_is_given_room():
    def edit(call, reply):
        return Reply("", cut_off=True) if call.max_tokens < 500 else reply

    provider = Watched(TRUTH, "order=0.7", edit)
    graph = GUIDED(PROBLEM, provider)
    assert any(step["step"] == "Ask about an open direction" for step in graph.trace)
    assert not any("could be read" in each for each in graph.warnings)


@pytest.mark.parametrize(
    ("first", "second", "odds"),
    [
        ([{"A": -0.1, "B": -3.1}], [{"A": -0.4, "B": -1.4}], 1),
        ([{"\n": 0.0, "A": -9.0}, {" B": -0.5, " A": -2.5}], [{"A": 0.0, "The": -6.0}], -4),
        ([{"A": 0.0, "B": -9999.0}], [{"A": -9999.0, "B": 0.0}], 10),
        ([{"Neither": 0.0, "A": -5.0}], [{"A": 0.0, "B": -1.0}], None),
    ],
)
def test_a_direction_is_read_over_both_orders_of_the_options(first, second, odds):
    replies = (Reply(max(each[-1], key=each[-1].get), logprobs=each) for each in (first, second))
    questions = OrderQuestions(system(CHAIN), Scripted(*replies))
    assert questions.directions([("a", "b")]) == [pytest.approx(odds)]


def test_a_large_graph_is_sorted_in_parts():
    truth = random_dag(35, 35, 1)
    provider = Watched(truth)
    graph = GUIDED(system(truth), provider)
    listings = [re.search(f"{LISTING}(.*)", call.prompt) for call in provider.calls]
    assert {each[1].count(",") + 1 for each in listings if each} == {17, 18}
    assert score_graph(graph, truth)["f1"] > 0.85


def test_it_needs_a_shuffle():
    with pytest.raises(InputError, match="at least 1 shuffle"):
        load_method("order-guided[shuffles=0]")(PROBLEM, Scripted(""))
