"""The data-only methods, and the parity of their two engines."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from harness import Graph, Problem
from harness.data import load_benchmark, random_dag, random_weights, sample_linear
from harness.errors import InputError
from harness.learning import libraries
from harness.learning.continuous import dagma, notears
from harness.methods import load_method
from harness.records.paper_names import CLASSICAL_METHODS


def random_problem(seed, nodes=7, edges=10):
    truth = random_dag(nodes, edges, seed)
    return Problem(sample_linear(truth, random_weights(truth, seed), 150, seed))


@pytest.mark.parametrize("name", CLASSICAL_METHODS)
def test_a_collider_is_found_and_the_data_are_left_alone(name):
    truth = Graph("abcd", [("a", "c"), ("b", "c"), ("c", "d")])
    data = sample_linear(truth, dict.fromkeys(truth.edges, 0.9), 2000)
    before = data.copy()
    assert load_method(name)(Problem(data)) == truth
    assert data.equals(before)


@pytest.mark.parametrize("name", CLASSICAL_METHODS)
@pytest.mark.parametrize("benchmark", ["asia", "alzheimers"])
def test_constant_and_duplicate_columns_get_a_warning_and_no_edge(name, benchmark):
    problem = load_benchmark(benchmark).problem()
    data = problem.data.assign(still=1, twin=problem.data[problem.outcome])
    graph = load_method(name)(
        replace(problem, data=data, discrete=problem.discrete and frozenset(data))
    )
    assert not {"still", "twin"} & {node for edge in graph.arcs for node in edge}
    assert all(any(column in warning for warning in graph.warnings) for column in ("still", "twin"))


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "dagma.linear", None)
    with pytest.raises(InputError, match=r"causal-harness\[library\]"):
        load_method("dagma")(replace(random_problem(0), engine="library"))


@pytest.mark.parity
@pytest.mark.parametrize("name", ["ges", "pc"])
@pytest.mark.parametrize("seed", range(15))
def test_searches_equal_causal_learns(name, seed):
    problem = (
        random_problem(seed) if seed < 10 else load_benchmark("asia").problem(n=500, repeat=seed)
    )
    assert load_method(name)(problem) == load_method(name)(replace(problem, engine="library"))


@pytest.mark.parity
@pytest.mark.parametrize(
    ("fast", "library"), [(notears.notears, libraries.notears), (dagma.dagma, libraries.dagma)]
)
@pytest.mark.parametrize("seed", range(6))
def test_weights_give_the_librarys_edges_except_at_the_threshold(fast, library, seed):
    values = random_problem(seed).data.to_numpy()
    ours, theirs = np.abs(fast(values)), np.abs(library(values))
    differing = (ours > 0.3) != (theirs > 0.3)
    assert np.abs(np.concatenate([ours[differing], theirs[differing]]) - 0.3).max(initial=0) < 0.02
    assert (theirs > 0.3).sum() > 4
