from dataclasses import replace
from itertools import permutations, product

import networkx as nx
import numpy as np
import pytest
from scipy.special import multigammaln

from harness import Graph, Problem
from harness.data import random_dag, random_weights, sample_linear
from harness.errors import InputError
from harness.learning.scores import GaussianEvidence
from harness.methods import load_method
from harness.methods.edition1.guided.posterior import Families, Posterior
from harness.metrics import score_graph
from harness.runs.replies.expert import SimulatedExpert
from tests.support import Scripted

TRUTH = random_dag(8, 10, 3)
PROBLEM = Problem(sample_linear(TRUTH, random_weights(TRUTH, 3), 200, 3))
GUIDED, FAIR = load_method("got-cd-guided"), load_method("got-cd-fair")


def expert(accuracy, truth=TRUTH):
    return SimulatedExpert(truth, f"simulated-expert[accuracy={accuracy}]")


def test_sampled_edge_chances_match_enumeration():
    fits = np.random.RandomState(0).normal(size=(3, 8))
    parents = [[1, 2], [0, 2], [0, 1]]

    def fit(child, chosen):
        return fits[child, sum(1 << each for each in chosen)]

    exact, total = np.zeros((3, 3)), 0.0
    for a, b, c in permutations(range(3)):
        for present in product([False, True], repeat=3):
            edges = [
                edge for edge, there in zip([(a, b), (a, c), (b, c)], present, strict=True) if there
            ]
            weight = np.exp(sum(fit(v, [i for i, j in edges if j == v]) for v in range(3)))
            total += weight
            for edge in edges:
                exact[edge] += weight
    posterior = Posterior(Families(parents, fit, 2), np.zeros((3, 3)), seed=0)
    assert posterior.edges() == pytest.approx(exact / total, abs=0.06)


def test_gaussian_evidence_matches_the_wishart_integral():
    values = PROBLEM.data.to_numpy()
    freedom, score = len(values) - 1, GaussianEvidence(values)
    scale = np.corrcoef(values.T) * freedom + np.eye(8)

    def evidence(columns):
        size, determinant = len(columns), np.linalg.slogdet(scale[np.ix_(columns, columns)])[1]
        before, after = (3 + size) / 2, (3 + size + freedom) / 2
        return multigammaln(after, size) - multigammaln(before, size) - after * determinant

    assert score.local(0, [2, 5]) == pytest.approx(evidence([0, 2, 5]) - evidence([2, 5]))
    gain = score.local(0, [2, 4, 5]) - score.local(0, [2, 5])
    assert score.gains(0, (2, 5))[4] == pytest.approx(gain)


def test_the_data_speak_against_a_faint_edge_only_so_far():
    [fits] = Families([[1, 2]], lambda _, chosen: -50.0 * len(chosen), 2, faint=0.25).fits
    assert np.exp(fits) == pytest.approx([1, 0.25, 0.25, 0.0625])


def test_it_gives_a_dag_with_a_confidence_for_each_edge():
    graph = GUIDED(PROBLEM, expert(0.75))
    assert graph.is_dag
    assert set(graph.confidence) == set(graph.edges)
    assert score_graph(graph, TRUTH)["f1"] > 0.85


def test_units_and_column_order_change_nothing():
    scaled = (PROBLEM.data * 10.0 ** np.arange(-3, 5) + 7)[list(reversed(TRUTH.nodes))]
    text = "\n".join(map(" -> ".join, expert(0.75).belief.edges))
    first, second = (
        GUIDED(each, Scripted(text)) for each in (PROBLEM, replace(PROBLEM, data=scaled))
    )
    assert first.confidence == second.confidence


def test_a_poor_model_is_discounted():
    assert score_graph(GUIDED(PROBLEM, expert(0)), TRUTH)["skeleton_f1"] > 0.8


def fair_graph(edges, believed):
    nodes = ["S", "M", "Y", "Z"]
    data = sample_linear(Graph(nodes, edges), dict.fromkeys(edges, 0.8), 300, 1)
    provider = expert(1, Graph(nodes, believed))
    graph = FAIR(Problem(data, protected="S", outcome="Y"), provider)
    assert provider.usage.calls <= 15
    return graph


def test_fair_settles_a_path_that_the_model_missed():
    graph = fair_graph([("S", "M"), ("M", "Y"), ("Z", "Y")], [("Z", "Y")])
    assert [step["path"] for step in graph.trace if step["step"] == "Settled path"] == [
        ("S", "M", "Y")
    ]
    assert {("S", "M"), ("M", "Y")} <= set(graph.edges)


def test_fair_does_not_keep_a_path_that_the_model_invented():
    graph = fair_graph([("S", "M"), ("Z", "Y")], [("S", "M"), ("M", "Y"), ("S", "Y")])
    assert not nx.has_path(graph.to_networkx(), "S", "Y")


def test_fair_needs_its_roles():
    with pytest.raises(InputError, match="--protected"):
        FAIR(PROBLEM, expert(1))
