from collections import Counter

import pytest

from harness.data import random_dag
from harness.errors import InputError
from harness.graph.dags import Dag
from harness.runs.replies.expert_belief import expert_belief

TRUTHS = [random_dag(30, 50, seed) for seed in range(10)]


def beliefs(settings):
    model = f"simulated-expert[{settings}]"
    return [(each, expert_belief(each, model, str(seed))) for seed, each in enumerate(TRUTHS)]


def kinds(truth, belief):
    dag = Dag(truth.nodes, truth.edges)

    def kind(cause, effect):
        if (cause, effect) in dag.edges:
            return "right"
        if effect in dag.descendants(cause):
            return "indirect"
        return "backwards" if cause in dag.descendants(effect) else "unrelated"

    return Counter(kind(*edge) for edge in belief.graph.edges)


def test_a_flood_holds_most_true_edges_and_few_backwards():
    for truth, belief in beliefs("profile=flooding"):
        found = kinds(truth, belief)
        assert 100 <= found.total() <= 300
        assert found["right"] == 42
        assert found["backwards"] < 0.05 * found.total()
        assert min(found["indirect"], found["unrelated"]) > 15


def test_a_sparse_expert_names_ten_edges_and_seven_are_right():
    found = [kinds(*each) for each in beliefs("profile=sparse")]
    assert {(each.total(), each["right"]) for each in found} == {(10, 7)}


@pytest.mark.parametrize(
    ("settings", "share"),
    [("accuracy=1", 1), ("order=0.8", 0.8), ("order=0.3", 0.3), ("profile=worthless", 0.5)],
)
def test_the_share_of_true_edges_that_run_with_the_order(settings, share):
    forwards = [
        belief.order.index(cause) < belief.order.index(effect)
        for truth, belief in beliefs(settings)
        for cause, effect in truth.edges
    ]
    assert sum(forwards) / len(forwards) == pytest.approx(share, abs=0.06)


def test_an_unknown_profile_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="flooding, sparse"):
        beliefs("profile=flood")
