import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Problem
from harness.data import load_benchmark
from harness.errors import InputError
from harness.methods import load_method
from harness.methods.got.thoughts import (
    Aggregate,
    Generate,
    KeepBestN,
    Reasoning,
    ScoreThoughts,
    coherence,
)
from harness.methods.got.whole_graph import whole_graph_tasks
from harness.metrics import score_graph
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.runs.replies.expert import SimulatedExpert
from tests.support import Scripted, simulated

ORACLE = "accuracy=1,noise=0"
NAMES = ["P", "Q", "R", "S"]
PROBLEM = Problem(pd.DataFrame(columns=NAMES))

edge_lists = st.lists(st.tuples(*[st.sampled_from([*NAMES, "Unknown"])] * 2), max_size=12)
replies = st.one_of(
    edge_lists.map(lambda edges: "\n".join(map(" -> ".join, edges))),
    st.lists(st.sampled_from(NAMES)).map(", ".join),
    st.text(max_size=20),
)


def edges_of(spec, *texts):
    return set(load_method(spec)(PROBLEM, Scripted(*texts)).edges)


@pytest.mark.parametrize("name", PAPER_BENCHMARKS)
@pytest.mark.parametrize(
    "method",
    [
        "llm-pairwise",
        "llm-bfs",
        "got-cd-bfs",
        "got-cd",
        "llm-pairwise[stats=true]",
        "llm-bfs[stats=true]",
    ],
)
def test_an_oracle_leads_to_the_true_graph(name, method):
    benchmark = load_benchmark(name)
    graph = load_method(method)(benchmark.problem(), simulated(benchmark.graph, ORACLE))
    assert score_graph(graph, benchmark.graph)["f1"] == 1


@given(
    st.lists(replies, min_size=1, max_size=9),
    st.sampled_from(["got-cd", "got-cd[k=1]", "got-cd[union=false]", "got-cd-bfs"]),
)
def test_whatever_the_replies_the_graph_is_a_dag(texts, spec):
    assert load_method(spec)(PROBLEM, Scripted(*texts)).is_dag


@given(st.lists(replies, min_size=4, max_size=8))
def test_aggregate_stays_inside_the_union(texts):
    provider = Scripted(*texts)
    [task] = whole_graph_tasks(provider.edition, PROBLEM)
    state = Reasoning(task, provider).run(Generate(3), ScoreThoughts(), KeepBestN(2))
    union = set(state.edges)
    assert set(state.run(Aggregate()).edges) <= union


def test_the_scorer_is_the_papers():
    chain = [("P", "Q"), ("Q", "R")]
    assert coherence(chain + chain, NAMES, 4) == 2 + 3
    assert coherence([*chain, ("R", "P")], NAMES, 4) == 3 - 4
    assert coherence([*chain, ("P", "P"), ("P", "Z")], NAMES, 4) == 2 + 3 - 3 - 5


def test_growing_past_the_density_bound_lowers_the_score():
    names = list("abcdefgh")
    edges = [(a, b) for a in names for b in names if a < b]
    assert coherence(edges[:21], names, 8) < coherence(edges[:20], names, 8)


def test_improves_additions_yield_to_the_core():
    graph = load_method("got-cd[k=1]")(
        PROBLEM, Scripted("P -> Q", "P -> Q", "Q -> P\nP -> Q\nQ -> R")
    )
    assert set(graph.edges) == {("P", "Q"), ("Q", "R")}
    assert graph.trace[-1]["dropped"] == [
        {"edge": ("Q", "P"), "reason": "an addition that closes a cycle"}
    ]


def test_an_empty_improvement_falls_back_to_the_union():
    assert edges_of("got-cd[k=2]", "P -> Q", "R -> S", "P -> Q", "none") == {("P", "Q"), ("R", "S")}


def test_each_ablation_removes_its_mechanism():
    texts = "P -> Q", "P -> Q\nR -> S", "Q -> R"
    assert edges_of("got-cd[k=1,improve=false]", *texts) == {("P", "Q")}
    assert edges_of("got-cd[k=1,improve=false,union=false]", *texts) == {("P", "Q"), ("R", "S")}
    assert edges_of("got-cd[k=1]", *texts) == {("Q", "R")}


def test_bfs_keeps_its_cycles():
    assert edges_of("llm-bfs", "P", "Q", "P", "none") == {("P", "Q"), ("Q", "P")}


def test_a_name_carries_only_parameters_that_are_not_defaults():
    assert load_method("GoT-CD[k=3, union=False]").name == "got-cd[union=false]"
    with pytest.raises(InputError, match="got-cd"):
        load_method("gotcd")


def test_the_hybrid_points_pcs_skeleton():
    benchmark = load_benchmark("alzheimers")
    plain = load_method("pc")(benchmark.problem())
    hybrid = load_method("pc-llm")(benchmark.problem(), simulated(benchmark.graph, ORACLE))
    assert set(map(frozenset, hybrid.edges)) == set(map(frozenset, plain.arcs))
    assert not any(edge[::-1] in benchmark.graph.edges for edge in hybrid.edges)


def test_a_graph_too_large_for_one_reply_is_split():
    benchmark = load_benchmark("neuropathic")

    def f1(spec):
        graph = load_method(spec)(benchmark.problem(n=10), simulated(benchmark.graph, ORACLE))
        return score_graph(graph, benchmark.graph)["f1"]

    assert f1("got-cd") == 1
    assert f1("got-cd[split=false]") < 0.6


@pytest.mark.parametrize("accuracy", [0.25, 0.75])
def test_the_experts_belief_has_the_accuracy_asked_for(accuracy):
    truth = load_benchmark("random-63").graph
    scores = score_graph(
        SimulatedExpert(truth, f"simulated-expert[accuracy={accuracy}]").belief, truth
    )
    assert (scores["precision"], scores["recall"]) == pytest.approx((accuracy, accuracy), abs=0.01)


def test_the_expert_answers_every_kind_of_prompt_from_one_belief():
    benchmark = load_benchmark("alzheimers")
    expert = simulated(benchmark.graph, "accuracy=0.5,noise=0")
    for spec in ("llm-pairwise", "llm-bfs"):
        assert load_method(spec)(benchmark.problem(), expert) == expert.source.belief
    assert set(load_method("got-cd")(benchmark.problem(), expert).edges) <= set(
        expert.source.belief.edges
    )
