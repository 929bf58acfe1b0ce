"""The bank's questions, how its answers are read, and the search that takes them as a prior."""

import math
from dataclasses import replace
from hashlib import sha256
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from harness import Problem
from harness.data import load_benchmark
from harness.errors import InputError
from harness.graph import Knowledge
from harness.llm import Provider, Reply
from harness.llm.recording.settings import RecordingSettings
from harness.methods import load_method, pair_odds, search_with_prior
from harness.methods.bank import bank_calls
from harness.metrics.structure import f1
from harness.runs.replies.expert import SimulatedExpert
from tests.support import Scripted

PROBLEM = Problem(pd.DataFrame({"Rain": [0, 1], "Mud": [1, 0], "Sun {x}": [1, 1]}))
PAIR = [("Rain", "Mud")]


def said(chances):
    logs = {token: math.log(p) if p > 0 else p for token, p in chances.items()}
    return Reply(next(iter(chances)), logprobs=[logs])


def test_the_questions_depend_on_the_variables_alone():
    asia = load_benchmark("asia")
    other = asia.problem("standardised", 500, 7)
    other = replace(other, data=other.data.iloc[:, ::-1], protected=None, outcome=None)
    assert list(bank_calls(other).items()) == list(bank_calls(asia.problem()).items())
    assert len(bank_calls(other)) == 8 * 7


def test_the_questions_and_their_keys_are_frozen():
    calls = bank_calls(load_benchmark("asia").problem()).values()
    keys = "".join(RecordingSettings("any", "any").first_to_buy(call, 3).key for call in calls)
    assert sha256(keys.encode()).hexdigest()[:16] == "f21cb21f37959830"


@pytest.mark.parametrize(
    ("reply", "odds"),
    [
        (said({"Yes": 0.3, "No": 0.2, " Yes": 0.2, "yes": 0.1, "Not": 0.1}), 3),
        (said({"**": 0.5, "ĠNo": 0.4, "▁yes": 0.1}), 1 / 4),
        (said({"No": 0.9, "The": 0.05, "It": 0.01}), 1 / 90),
        (said({"Yes": 0.99, "No": -9999}), 99),
        (said({"Yes": 1.0}), 1e7),
        (Reply("**No", logprobs=[{"**": 0.0}, {"No": math.log(0.8), "Yes": math.log(0.2)}]), 1 / 4),
        (Reply(" yes."), math.exp(2)),
        (Reply("**No**, it is not"), math.exp(-2)),
    ],
)
def test_an_answer_gives_finite_log_odds(reply, odds):
    found = pair_odds(PROBLEM, Scripted(reply), PAIR)
    assert found.loc["Rain", "Mud"] == pytest.approx(math.log(odds), abs=1e-5)


@pytest.mark.parametrize("reply", [Reply("Not sure"), Reply(""), Reply("No", refused=True)])
def test_any_other_answer_is_unknown_and_counts_as_failed(reply):
    provider = Scripted(reply)
    assert pair_odds(PROBLEM, provider, PAIR).isna().all(axis=None)
    assert (provider.usage.calls, provider.usage.failed_replies) == (1, 1)


def test_only_the_wanted_pairs_are_asked_and_each_once():
    provider = Scripted("Yes")
    odds = pair_odds(PROBLEM, provider, iter([*PAIR, ["Sun {x}", "Rain"], *PAIR]))
    assert list(odds.index) == list(odds.columns) == list(PROBLEM.variables)
    assert set(odds.stack().dropna().index) == {*PAIR, ("Sun {x}", "Rain")}
    assert len(provider.calls) == 2
    assert "2 of the model's 2 answers" in provider.warnings[0]


@pytest.mark.parametrize("pairs", [[("Rain", "Rain")], [("Rain", "mud")], ("Rain", "Mud")])
def test_a_bad_pair_is_refused_before_any_call(pairs):
    provider = Scripted("Yes")
    with pytest.raises(InputError, match=r"no pair|did you mean 'Mud'"):
        pair_odds(PROBLEM, provider, pairs)
    assert provider.calls == []


class BareWords(SimulatedExpert):
    def complete(self, call):
        return replace(super().complete(call), logprobs=[])


@pytest.mark.parametrize("kind", [SimulatedExpert, BareWords])
def test_the_model_alone_keeps_what_a_truthful_one_says(kind):
    child = load_benchmark("child")
    graph = load_method("pair-odds")(
        child.problem(), Provider(kind(child.graph, "simulated-expert[accuracy=1,noise=0]"))
    )
    assert graph.is_dag and set(graph.edges) >= set(child.graph.edges)
    assert len(graph.edges) <= len(child.graph.edges) + (kind is SimulatedExpert)


@pytest.mark.parametrize("word", ["Yes", "No"])
def test_a_model_that_always_says_the_same_gives_no_edge(word):
    assert not load_method("pair-odds")(PROBLEM, Scripted(word)).edges


@pytest.fixture(scope="module")
def escape():
    benchmark = load_benchmark("fire-escape")
    odds = pd.DataFrame(0.0, benchmark.graph.nodes, benchmark.graph.nodes)
    for edge in benchmark.graph.edges:
        odds.loc[edge] = 1
    return benchmark.problem(), odds, set(benchmark.graph.edges)


def test_right_odds_help_and_their_offset_scale_and_order_do_not_matter(escape):
    problem, odds, truth = escape
    alone, guided = load_method("order-posterior")(problem), search_with_prior(problem, odds)
    assert f1(set(guided.edges), truth) > f1(set(alone.edges), truth) + 0.2
    assert guided.is_dag and set(guided.edges) <= set(guided.confidence)
    assert search_with_prior(problem, (odds * 9 - 40).iloc[::-1]).edges == guided.edges


@pytest.mark.parametrize("value", [np.nan, 3.0])
def test_odds_that_say_nothing_leave_the_search_as_it_is(escape, value):
    problem, odds, _ = escape
    alone = load_method("order-posterior")(problem)
    assert search_with_prior(problem, odds * 0 + value).confidence == alone.confidence


def test_knowledge_overrules_the_odds(escape):
    problem, odds, truth = escape
    unrelated = next(p for p in permutations(problem.variables, 2) if not {p, p[::-1]} & truth)
    knowledge = Knowledge(forbidden=sorted(truth), required=[unrelated])
    edges = set(search_with_prior(replace(problem, knowledge=knowledge), odds).edges)
    assert unrelated in edges and not edges & truth


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda odds: odds.to_numpy(), "give a DataFrame"),
        (lambda odds: odds.reset_index(drop=True), "no variable '0'"),
        (lambda odds: odds.replace(1, np.inf), "must be finite"),
        (lambda odds: odds.replace(1, "yes"), "must hold numbers"),
        (lambda odds: pd.concat([odds, odds]), "twice"),
    ],
)
def test_unusable_odds_get_a_sentence(escape, spoil, message):
    with pytest.raises(InputError, match=message):
        search_with_prior(escape[0], spoil(escape[1]))
