import pytest

from harness import Graph
from harness.metrics import compare_edges, fidelity, score_graph

TRUTH = Graph("SMYZW", [("S", "M"), ("M", "Y"), ("Z", "W")])


def test_a_case_worked_by_hand():
    graph = Graph("SMYZW", [("S", "M"), ("Y", "M"), ("S", "Z")])
    scores = score_graph(graph, TRUTH)
    assert [scores[key] for key in ("precision", "recall", "skeleton_f1")] == pytest.approx(
        [1 / 3, 1 / 3, 2 / 3], abs=1e-6
    )
    assert scores["shd"] == 3
    assert {kind: len(edges) for kind, edges in compare_edges(graph, TRUTH).items()} == {
        **dict.fromkeys(["right", "reversed", "spurious", "missing"], 1),
        "unoriented": 0,
    }


def test_the_truth_is_at_no_distance():
    assert [score_graph(TRUTH, TRUTH)[key] for key in ("f1", "shd", "sid", "aid")] == [1, 0, 0, 0]


def test_an_undirected_edge_counts_twice_and_is_no_cycle():
    scores = score_graph(Graph("SM", undirected=[("S", "M")]), TRUTH)
    assert [scores[key] for key in ("predicted", "precision", "is_dag", "has_cycle")] == [
        2,
        0.5,
        False,
        False,
    ]


def test_a_two_cycle_is_scored_and_does_not_crash_gadjid():
    scores = score_graph(Graph("SM", [("S", "M"), ("M", "S")]), TRUTH)
    assert (scores["has_cycle"], scores["sid"], scores["sid_repaired"] > 0) == (True, None, True)


def test_always_drawing_the_direct_edge_wins_nothing():
    scores = fidelity(Graph("SY", [("S", "Y")]), TRUTH, "SMY", None, None)
    assert [scores[key] for key in ("path_recovered", "path_f1", "pair_f1")] == [False, 0, 0]


def test_a_path_where_there_is_none_is_counted():
    scores = fidelity(Graph("SMYZW", [*TRUTH.edges, ("Z", "Y")]), TRUTH, "SMY", None, None)
    assert (scores["pair_false_zeros"], scores["pair_false_paths"]) == pytest.approx(
        (0, 1 / 3), abs=1e-6
    )
