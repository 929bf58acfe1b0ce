from dataclasses import replace

import pytest

from harness import runs
from harness.data import load_benchmark
from harness.errors import InputError
from harness.methods import list_methods, load_method
from harness.runs.plan.jobs import make_plan
from harness.runs.replies.sources import model_names


def test_every_built_in_method_is_on_the_leaderboard():
    built_in = {each.name for each in list_methods() if each.built_in}
    assert set(runs.SUITES["leaderboard"].methods) == built_in | {"true-cpdag"}


def test_lists_and_grids_multiply_and_a_data_method_runs_once():
    methods = ["got-cd[k=1,3,improve=true,false]", "ges"]
    selection = runs.Selection(benchmarks="asia", methods=methods, n=[50, 200])
    models = model_names(["simulated-expert[accuracy=0.5,1]", "other"], None)
    cells = [job.cell for job in make_plan(selection, models).jobs]
    assert models == ["simulated-expert[accuracy=0.5]", "simulated-expert[accuracy=1]", "other"]
    assert {cell.method for cell in cells} == {
        *("got-cd", "got-cd[k=1]", "got-cd[improve=false]", "got-cd[k=1,improve=false]", "ges")
    }
    assert (len(cells), {cell.n for cell in cells}) == ((4 * 3 + 1) * 2, {50, 200})


def test_a_grid_is_refused_where_one_method_is_needed():
    with pytest.raises(InputError, match="is a grid"):
        load_method("got-cd[k=1,5]")


def test_a_thousands_comma_is_not_taken_for_a_list(cli):
    done = cli("replay", "--methods", "empty", "--n", "1,000")
    assert (done.status, "--n cannot be 1,000" in done.err) == (2, True)


def test_the_ceiling_is_the_true_cpdag_and_no_method_for_a_table():
    [record] = runs.run(runs.Selection(benchmarks="asia", methods="true-cpdag"), jobs=1).records
    lines = {frozenset(pair) for pair in (("asia", "tub"), ("smoke", "lung"), ("smoke", "bronc"))}
    assert set(map(frozenset, record["undirected"])) == lines
    assert (record["ceiling"], record["floor"], record["metrics"]["cpdag_shd"]) == (True, False, 0)
    with pytest.raises(InputError, match="no method"):
        runs.discover(load_benchmark("asia").sample(), "true-cpdag")


def test_data_that_are_not_fetched_stop_their_suite_but_not_all(monkeypatch, tmp_path):
    monkeypatch.setenv("HARNESS_DATA_DIR", str(tmp_path))
    with pytest.raises(InputError, match="harness fetch light-tunnel"):
        make_plan(runs.Selection("real"), ["any"])
    selection = replace(runs.Selection("all"), methods=["empty"], repeats=1)
    planned = make_plan(selection, ["any"])
    assert planned.unfetched == ["light-tunnel", "sachs"]
    assert not any("real" in job.suites for job in planned.jobs)
