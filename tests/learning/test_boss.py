"""boss: its scores against plain formulas, its optimum, and what must not change its graph."""

from dataclasses import replace
from itertools import combinations, pairwise, permutations

import numpy as np
import pandas as pd
import pytest

from harness import Graph, Problem
from harness.data import load_benchmark, random_dag, random_weights, sample_linear
from harness.errors import InputError
from harness.graph import Knowledge
from harness.learning.boss.search import IMAGINED_ROWS, best_dag
from harness.learning.edge_rules import EdgeRules
from harness.learning.indicators import indicators
from harness.learning.scores import DirichletEvidence
from harness.methods import load_method

boss = load_method("boss")


def table(seed, categorical, rows=300):
    truth = random_dag(len(categorical), len(categorical) + 2, seed)
    data = sample_linear(truth, random_weights(truth, seed), rows, seed)
    for index, name in enumerate(data.columns):
        if categorical[index]:
            data[name] = pd.qcut(data[name], 2 + index % 3, labels=False)
    return data


def plain_score(values, categorical):
    """A variable's term, from determinants or counts alone."""
    if all(categorical):
        return DirichletEvidence(values, IMAGINED_ROWS).local
    found, rows = indicators(values, categorical), len(values)
    blocks = [list(range(*ends)) for ends in pairwise(found.starts)]

    def local(child, parents):
        given = [column for parent in parents for column in blocks[parent]]
        with_child, alone = (
            np.linalg.slogdet(found.related[np.ix_(each, each)])[1]
            for each in (given + blocks[child], given)
        )
        return -rows / 2 * (with_child - alone) - len(given) * len(blocks[child]) * np.log(rows) / 2

    return local


@pytest.mark.parametrize("categorical", [[0] * 5, [1, 1, 1, 0, 0], [1] * 5])
@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_best_of_all_dags(categorical, seed):
    values = table(seed, categorical).to_numpy(dtype=float)
    local = plain_score(values, categorical)
    terms = {
        (child, frozenset(parents)): local(child, parents) - count * np.log(4)
        for child in range(5)
        for count in range(5)
        for parents in combinations(set(range(5)) - {child}, count)
    }
    best = max(
        sum(
            max(v for (c, parents), v in terms.items() if c == child and parents <= set(order[:i]))
            for i, child in enumerate(order)
        )
        for order in permutations(range(5))
    )
    rules = EdgeRules.of(Knowledge(), "abcde")
    dag = best_dag(values, categorical, rules, restarts=50, sparsity=1, seed=0)
    found = sum(terms[child, frozenset(np.flatnonzero(dag[:, child]))] for child in range(5))
    assert found == pytest.approx(best, abs=1e-6)


def test_it_recovers_a_graph_wider_than_one_word_of_bits():
    truth = random_dag(70, 100, 0)
    found = boss(Problem(sample_linear(truth, random_weights(truth, 0), 5000, 0)))
    assert set(truth.edges) <= set(found.arcs)
    assert len(found.edges) + len(found.undirected) <= 103


@pytest.mark.parametrize("categorical", [[0] * 12, [1, 0] * 6, [1] * 12])
def test_order_units_and_labels_of_columns_change_nothing(categorical):
    data = table(1, categorical, rows=60)
    discrete = frozenset(data.columns[np.array(categorical, dtype=bool)])
    changed = pd.DataFrame(
        {
            name: (data[name] + 1) % data[name].nunique()
            if name in discrete
            else data[name] * (-1e4) ** (index % 3 - 1) + 7
            for index, name in enumerate(data.columns[::-1])
        }
    )
    once = load_method("boss[restarts=1]")
    first, second = (once(Problem(each, discrete=discrete)) for each in (data, changed))
    assert first.arcs and set(first.arcs) == set(second.arcs)


def test_the_seed_alone_decides_between_local_optima():
    problem, once = Problem(table(2, [0] * 30, rows=40)), load_method("boss[restarts=1]")
    graphs = [once(replace(problem, seed=seed)) for seed in (0, 0, 1, 2, 3)]
    assert graphs[0] == graphs[1]
    assert len(set(graphs)) > 1


def test_a_category_is_not_read_as_a_quantity():
    stream = np.random.RandomState(0)
    region = np.arange(600) % 3
    data = pd.DataFrame({"region": region, "pay": (region == 1) + stream.standard_normal(600)})
    problem = Problem(data, discrete=frozenset({"region"}))
    assert not load_method("ges")(problem).arcs
    assert boss(problem) == Graph(data.columns, undirected=[("region", "pay")])
    assert not boss(problem).warnings


def test_a_number_that_only_relabels_a_category_is_set_aside():
    data = table(0, [1, 1, 0, 0, 0])
    data["years"] = np.array([12, 9, 16])[data["X02"]]
    graph = boss(Problem(data, discrete=frozenset({"X01", "X02"})))
    assert graph.warnings[0].startswith("years duplicates X02")
    assert not any("years" in edge for edge in graph.arcs)


def test_rare_states_that_meet_by_chance_draw_no_edge():
    stream = np.random.RandomState(0)
    data = pd.DataFrame(stream.randint(2, size=(2000, 2)), columns=["a", "b"])
    data.loc[0], data["x"] = 2, stream.standard_normal(2000)
    assert not boss(Problem(data, discrete=frozenset("ab"))).arcs


def test_it_answers_with_fewer_rows_than_columns():
    graph = boss(Problem(table(0, [0] * 15, rows=8)))
    assert "8 rows are too few" in graph.warnings[0]
    assert max(len(graph.parents(name)) for name in graph.nodes) <= 3


def test_required_parents_with_too_many_states_to_count():
    data = pd.DataFrame(np.random.RandomState(0).randint(20, size=(400, 5)), columns=[*"abcdy"])
    known = Knowledge(required=[(cause, "y") for cause in "abcd"])
    graph = boss(Problem(data, discrete=frozenset(data), knowledge=known))
    assert graph.edges == known.required


@pytest.mark.parametrize("setting", ["restarts=-1", "restarts=1.5", "sparsity=-1"])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(InputError, match=setting.partition("=")[0]):
        load_method(f"boss[{setting}]")(load_benchmark("asia").problem())
