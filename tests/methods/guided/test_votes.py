from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from harness import Graph, Problem
from harness.data import random_dag, random_weights, sample_linear
from harness.editions import EDITIONS
from harness.errors import InputError
from harness.graph import Knowledge
from harness.methods import load_method
from harness.metrics import score_graph
from tests.support import Scripted, simulated

TRUTH = random_dag(8, 10, 3)
PROBLEM = Problem(sample_linear(TRUTH, random_weights(TRUTH, 3), 200, 3))
GUIDED, FAIR = load_method("got-cd-guided"), load_method("got-cd-fair")


def expert(accuracy, truth=TRUTH):
    return simulated(truth, f"accuracy={accuracy}")


def test_it_gives_a_dag_with_a_confidence_for_each_edge():
    graph = GUIDED(PROBLEM, expert(0.75))
    assert graph.is_dag
    assert set(graph.confidence) > set(graph.edges)
    assert score_graph(graph, TRUTH)["f1"] > 0.85


def test_units_and_column_order_change_nothing():
    scaled = (PROBLEM.data * 10.0 ** np.arange(-3, 5) + 7)[list(reversed(TRUTH.nodes))]
    text = "\n".join(map(" -> ".join, expert(0.75).source.belief.edges))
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
    with pytest.raises(InputError, match="`protected`"):
        FAIR(PROBLEM, expert(1))


def test_a_sum_of_columns_gets_only_the_edges_that_the_model_names():
    first, second = TRUTH.nodes[:2]
    data = PROBLEM.data.assign(total=PROBLEM.data[first] + PROBLEM.data[second])
    claims = [*TRUTH.edges, (first, "total")]
    graph = GUIDED(Problem(data), Scripted("\n".join(map(" -> ".join, claims))))
    assert [edge for edge in graph.confidence if "total" in edge] == [(first, "total")]
    assert any("only the model speaks for its edges" in each for each in graph.warnings)


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize("method", [GUIDED, FAIR], ids=["guided", "fair"])
def test_knowledge_holds_against_the_model_and_the_data(method, edition):
    edges = [("S", "M"), ("M", "Y"), ("Z", "Y")]
    truth = Graph(["S", "M", "Y", "Z"], edges)
    known = Knowledge(forbidden=[("Z", "Y")], required=[("Z", "S")])
    data = sample_linear(truth, dict.fromkeys(edges, 0.8), 300, 1)
    provider = expert(1, truth)
    provider.edition = EDITIONS[edition]
    graph = method(Problem(data, protected="S", outcome="Y", knowledge=known), provider)
    assert ("Z", "S") in graph.edges
    assert ("Z", "Y") not in graph.edges
    assert any("edited afterwards" in each for each in graph.warnings) == (edition == 1)
