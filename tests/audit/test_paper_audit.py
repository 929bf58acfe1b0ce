"""The paper's estimator against closed forms."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from harness import Graph
from harness.audit import paper_audit
from harness.audit.paper import outcomes_of
from harness.data import load_benchmark, random_dag, random_weights, sample_linear


def fitted_total(data, graph, start, end):
    """From (I - B)^-1, with B fitted by least squares."""
    nodes, weights = list(graph.nodes), np.zeros((len(graph.nodes),) * 2)
    for node in nodes:
        parents = list(graph.parents(node))
        design = np.column_stack([np.ones(len(data)), data[parents]])
        weights[[nodes.index(p) for p in parents], nodes.index(node)] = np.linalg.lstsq(
            design, data[node]
        )[0][1:]
    return np.linalg.inv(np.eye(len(nodes)) - weights)[nodes.index(start), nodes.index(end)]


def audit_of(weights, rows=5000):
    graph = Graph(dict.fromkeys(node for edge in weights for node in edge), weights)
    data = sample_linear(graph, weights, rows)
    return paper_audit(data, graph, "S", "Y"), fitted_total(data, graph, "S", "Y")


def test_paths_through_several_mediators_sum_to_the_total():
    weights = {("S", "A"): 0.8, ("S", "B"): -0.5, ("A", "B"): 0.4, ("A", "Y"): 0.3, ("B", "Y"): 0.9}
    audit, total = audit_of(weights | {("S", "Y"): 0.2, ("Z", "A"): 1, ("Z", "Y"): 1})
    assert audit["path_count"] == 4
    assert sum(path["effect"] for path in audit["paths"]) == pytest.approx(total)
    assert audit["total_effect"] == pytest.approx(total)
    assert audit["path_mass"] == pytest.approx(sum(abs(path["effect"]) for path in audit["paths"]))


def test_cancelling_paths_have_mass_and_no_total():
    audit, total = audit_of({("S", "A"): 1, ("A", "Y"): 0.5, ("S", "B"): 1, ("B", "Y"): -0.5})
    assert audit["total_effect"] == pytest.approx(total)
    assert (total, audit["path_mass"]) == pytest.approx((0, 1), abs=0.05)
    assert audit["verdict"] == "effect-found"


@pytest.mark.parametrize("seed", range(5))
def test_random_graphs_agree_with_the_matrix_inverse(seed):
    graph = random_dag(9, 22, seed)
    data = sample_linear(graph, random_weights(graph, seed), 200, seed)
    start, end = graph.edges[0]
    assert paper_audit(data, graph, start, end)["total_effect"] == pytest.approx(
        fitted_total(data, graph, start, end)
    )


def test_billions_of_paths_are_counted_and_not_listed():
    nodes = ["S", *map(str, range(38)), "Y"]
    audit, total = audit_of(dict.fromkeys(combinations(nodes, 2), 0.05), rows=300)
    assert (audit["path_count"], len(audit["paths"])) == (2**38, 20)
    assert audit["total_effect"] == pytest.approx(total)


def test_discrete_effects_match_a_model_worked_out_exactly():
    def mediator(s):
        return expit(-0.5 + 1.5 * s)

    def outcome(s, m):
        return expit(-1 + 0.7 * s + 1.2 * m)

    def mean(s, s_of_mediator):
        return mediator(s_of_mediator) * outcome(s, 1) + (1 - mediator(s_of_mediator)) * outcome(
            s, 0
        )

    rows = []
    for s, m, y in np.ndindex(2, 2, 2):
        chance = abs(1 - m - mediator(s)) * abs(1 - y - outcome(s, m))
        rows += [(s, m, y)] * round(20_000 * chance)
    graph = Graph("SMY", [("S", "M"), ("M", "Y"), ("S", "Y")])
    found = paper_audit(pd.DataFrame(rows, columns=list("SMY")), graph, "S", "Y")["discrete"]
    expected = {
        "nde": mean(1, 0) - mean(0, 0),
        "nie": mean(1, 1) - mean(1, 0),
        "te": mean(1, 1) - mean(0, 0),
    }
    assert found == pytest.approx(expected, abs=2e-4)


def test_the_alzheimers_effect_approaches_the_papers():
    benchmark = load_benchmark("alzheimers")
    audit = paper_audit(
        benchmark.sample(200_000),
        benchmark.graph,
        "Sex",
        "MOCA Score",
        designated_path=benchmark.path,
    )
    assert audit["total_effect"] == pytest.approx(-0.572, abs=0.01)
    assert audit["path_recovered"]


def test_a_cycle_is_cut_in_each_place_and_the_largest_mass_is_shown():
    data = sample_linear(Graph("SMY"), {}, 50)
    audit = paper_audit(data, Graph("SMY", [("S", "M"), ("M", "Y"), ("Y", "S")]), "S", "Y")
    assert (audit["edges_removed"], audit["path_count"]) == ([["Y", "S"]], 1)
    assert [(o["dags"], o["path_count"]) for o in audit["allowed"]["outcomes"]] == [(1, 1), (2, 0)]


def test_undirected_edges_give_the_figures_of_each_dag():
    true = Graph("SMY", [("S", "M"), ("M", "Y")])
    data = sample_linear(true, dict.fromkeys(true.edges, 0.8), 300)
    audit = paper_audit(data, Graph("SMY", [], true.edges), "S", "Y", designated_path="SMY")
    found = [(o["dags"], o["path_recovered"], o["total_effect"]) for o in outcomes_of(audit)]
    assert found == [(1, True, pytest.approx(fitted_total(data, true, "S", "Y"))), (2, False, 0)]
    assert (audit["path_recovered"], audit["edges_removed"]) == (False, [["M", "S"], ["Y", "M"]])
    assert audit["verdict"] == "effect-found"
