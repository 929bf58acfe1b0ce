"""Prior knowledge binds PC, GES and boss as they run."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

from harness import Graph, Problem
from harness.data import random_dag, random_weights, sample_linear
from harness.graph import Knowledge
from harness.graph.dags import Dag
from harness.learning.edge_rules import EdgeRules
from harness.learning.orienting import can_obey, class_of, narrowed
from harness.methods import load_method

each_search = pytest.mark.parametrize("name", ["pc", "ges", "boss"])


def knowledge_true_of(dag, seed):
    stream, order = np.random.RandomState(seed), Dag(dag.nodes, dag.edges).order
    absent = [pair for pair in permutations(dag.nodes, 2) if pair not in dag.edges]
    return Knowledge(
        [order[:2], order[-2:]] if seed % 2 else [],
        [pair for pair in absent if stream.random_sample() < 0.15],
        [edge for edge in dag.edges if stream.random_sample() < 0.2],
    )


def matrix(dag):
    return np.array([[(a, b) in dag.edges for b in dag.nodes] for a in dag.nodes])


def equivalent_dags(dag):
    def colliders(m):
        pairs = combinations(range(len(m)), 2)
        return {(a, b, *(m[a] & m[b])) for a, b in pairs if not skeleton[a, b]}

    skeleton = dag | dag.T
    places = map(np.array, permutations(range(len(dag))))
    found = {(m := skeleton & (place[:, None] < place)).tobytes(): m for place in places}
    return [m for m in found.values() if colliders(m) == colliders(dag)]


def sample(edges, rows=3000):
    truth = Graph(sorted({name for edge in edges for name in edge}), edges)
    return sample_linear(truth, dict.fromkeys(truth.edges, 0.8), rows)


@pytest.mark.parametrize("seed", range(60))
def test_a_class_is_narrowed_to_exactly_its_dags_that_obey(seed):
    dag = random_dag(5, 4 + seed % 6, seed)
    # Two times in three the knowledge is true of the DAG, so that some member obeys it.
    known = knowledge_true_of(dag if seed % 3 else random_dag(5, 5, seed + 1), seed)
    rules = EdgeRules.of(known, dag.nodes)
    obedient = [m for m in equivalent_dags(matrix(dag)) if not (m & ~rules.allowed).any()]
    assert can_obey(class_of(matrix(dag)), rules) == bool(obedient)
    if obedient:
        assert (narrowed(class_of(matrix(dag)), rules) == np.any(obedient, axis=0)).all()


@each_search
@pytest.mark.parametrize("seed", range(20))
def test_even_false_knowledge_is_obeyed(name, seed):
    truth = random_dag(8, 13, seed)
    known = knowledge_true_of(random_dag(8, 10, seed + 100), seed)
    data = sample_linear(truth, random_weights(truth, seed), 200, seed)
    if seed % 4 == 0:
        data = (data > 0).astype(int)
    discrete = frozenset(data if seed % 4 == 0 else ())
    graph = load_method(name)(Problem(data, discrete=discrete, knowledge=known))
    assert all(known.allows(*arc) for arc in graph.arcs)
    assert set(known.required) <= set(graph.edges)
    assert name == "pc" or not graph.has_cycle


@each_search
def test_one_known_direction_orients_a_whole_chain(name):
    problem = Problem(sample(["ab", "bc", "cd"]))
    assert not load_method(name)(problem).edges
    known = Knowledge(forbidden=[("b", "a")])
    assert load_method(name)(replace(problem, knowledge=known)) == Graph("abcd", ["ab", "bc", "cd"])


@each_search
def test_an_edge_found_backwards_is_turned_and_not_lost(name):
    """Editing the graph afterwards would leave s with no edge at all."""
    problem = Problem(sample(["as", "ys"]))
    assert ("y", "s") in load_method(name)(problem).edges
    graph = load_method(name)(replace(problem, knowledge=Knowledge([["s"], ["a"], ["y"]])))
    assert {("s", "a"), ("s", "y")} <= set(graph.edges)


@pytest.mark.parametrize(
    ("edges", "expected"),
    [(["ac", "bc"], Graph("abc", ["ac", "bc"])), (["ca", "cb"], Graph("abc", [], ["ac", "bc"]))],
)
def test_pc_tells_a_collider_from_a_fork_across_a_forbidden_pair(edges, expected):
    known = Knowledge(forbidden=["ab", "ba"])
    assert load_method("pc")(Problem(sample(edges), knowledge=known)) == expected


@each_search
def test_a_required_edge_stands_at_a_column_that_was_set_aside(name):
    data = sample(["ab"]).assign(still=1.0)
    graph = load_method(name)(Problem(data, knowledge=Knowledge(required=[("still", "b")])))
    assert ("still", "b") in graph.edges


def test_a_way_round_the_tiers_is_named():
    problem = Problem(sample(["yu", "vu", "ua"]), knowledge=Knowledge([["a"], ["y"]]))
    assert "from y back to a" in load_method("ges")(problem).warnings[0]


@pytest.mark.parametrize("name", ["pc", "ges"])
def test_the_library_engine_says_that_it_edited_afterwards(name):
    problem = Problem(sample(["ab"]), engine="library", knowledge=Knowledge([["a"], ["b"]]))
    graph = load_method(name)(problem)
    assert graph == Graph("ab", ["ab"])
    assert "edited afterwards" in graph.warnings[0]
