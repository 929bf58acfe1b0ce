"""flop and lingam, which are other people's libraries."""

import sys

import numpy as np
import pandas as pd
import pytest

from harness import Graph, Problem
from harness.data import load_benchmark, random_dag, random_weights, sample_linear
from harness.errors import InputError
from harness.learning.arrays import whole_numbers
from harness.methods import load_method
from harness.runs.plan.jobs import make_plan
from harness.runs.plan.selection import Selection


def test_flop_gives_directed_and_undirected_edges():
    truth = Graph("abcde", ["ac", "bc", "de"])
    data = sample_linear(truth, dict.fromkeys(truth.edges, 0.8), 2000)
    assert load_method("flop")(Problem(data)) == Graph("abcde", ["ac", "bc"], ["de"])


@pytest.mark.parametrize("seed", range(8))
def test_flop_repeats_whatever_the_order_and_units_of_the_columns(seed):
    truth = random_dag(15, 30, seed)
    data = sample_linear(truth, random_weights(truth, seed), 100, seed)
    tables = data, data, data[data.columns[::-1]] * 1.37 + 0.1
    graphs = [load_method("flop")(Problem(each)) for each in tables]
    assert len({frozenset(graph.arcs) for graph in graphs}) == 1
    assert not graphs[0].warnings


def test_flop_warns_that_its_restarts_cannot_be_repeated():
    graph = load_method("flop[restarts=2]")(load_benchmark("alzheimers").problem())
    assert "takes no seed" in graph.warnings[-1]


@pytest.mark.parametrize("rows", [4, 127, 5000])
def test_whole_numbers_have_exact_sums(rows):
    whole = whole_numbers(np.random.RandomState(0).lognormal(size=(rows, 5)))
    exact = whole.astype(np.int64)
    assert not exact.sum(axis=0).any()
    assert ((whole.T @ whole).astype(np.int64) == exact.T @ exact).all()


@pytest.mark.parametrize("noise", ["uniform", "normal"])
def test_lingam_directs_a_chain_unless_the_noise_is_gaussian(noise):
    steps = getattr(np.random.RandomState(0), noise)(size=(2000, 3))
    graph = load_method("lingam")(Problem(pd.DataFrame(steps.cumsum(axis=1), columns=[*"cab"])))
    if noise == "uniform":
        assert (graph, graph.warnings) == (Graph("cab", ["ca", "ab"]), ())
    else:
        assert "looks Gaussian" in graph.warnings[0]


@pytest.mark.parametrize("name", ["flop", "lingam"])
def test_state_codes_get_a_warning_and_too_few_rows_an_error(name):
    data = pd.DataFrame(np.random.RandomState(0).randint(3, size=(50, 4)), columns=[*"abcd"])
    graph = load_method(name)(Problem(data, discrete=frozenset(data)))
    assert "read as quantities" in graph.warnings[0]
    with pytest.raises(InputError, match="at least 6 rows"):
        load_method(name)(Problem(data[:5] + np.eye(5, 4) / 7))


def test_without_its_library_flop_says_so_and_suites_go_on(monkeypatch):
    monkeypatch.setitem(sys.modules, "flopsearch", None)
    with pytest.raises(InputError, match=r"flop needs flopsearch.*use boss"):
        load_method("flop")(load_benchmark("asia").problem())
    plan = make_plan(Selection("leaderboard", "asia"), ["any"])
    assert list(plan.unavailable) == ["flop"]
    assert {"flop", "boss"} & {job.cell.method for job in plan.jobs} == {"boss"}
