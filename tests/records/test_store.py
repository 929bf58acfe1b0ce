import json
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

from harness.data.benchmarks.benchmark import Benchmark
from harness.errors import InputError
from harness.metrics import metric, registry
from harness.records import Results, find_submissions, load_results
from harness.records.compare import differences
from harness.records.migrate import awaits_rescoring
from harness.report import printed_tables
from harness.runs.execute.rescoring import rescore
from tests.support import ROOT, files_in

RELEASE = ROOT / "tests/released/d016746"
FILE = Path("results/records/paper/clinic/no-model/pc.json")


@pytest.fixture
def results():
    shutil.copytree(RELEASE / "results", "results")
    return load_results("results")


def edit(change):
    records = json.loads(FILE.read_bytes())
    change(records[0])
    FILE.write_text(json.dumps(records))


def test_a_new_field_is_no_difference_but_a_lost_one_is(results):
    grown = deepcopy(results)
    for record in grown.records:
        record["stamp"]["novelty"] = record["novelty"] = 1
    assert differences(grown, results) == []
    assert len(differences(results, grown)) == len(results.records)


def test_an_edited_score_is_a_difference(results):
    edit(lambda record: record["metrics"].update(f1=0.987))
    [fault] = differences(results, load_results("results"))
    assert "metrics.f1" in fault and "0.987" in fault


def test_a_score_that_claims_another_version_is_computed_again(results):
    edit(lambda record: record["metrics"].update(f1=0.987))
    edit(lambda record: record["stamp"].update(metric_versions={"f1": 9}))
    assert [r["metrics"] for r in load_results("results").records] == [
        r["metrics"] for r in results.records
    ]


@pytest.mark.parametrize(("part", "name"), [("metrics", "f1"), ("fidelity", "pair_f1")])
def test_a_record_cannot_drop_a_released_score(results, part, name):
    edit(lambda record: record[part].pop(name))
    with pytest.raises(InputError, match=f"no valid '{name}'"):
        load_results("results")


def test_a_new_fidelity_metric_fails_no_stored_record(results, monkeypatch):
    monkeypatch.setattr(registry, "METRICS", [*registry.METRICS])
    metric("novelty", section="fidelity")(lambda case: {"novelty": 1})
    for record in results.records:
        record["fidelity"]["novelty"] = 1
    assert differences(results, load_results("results")) == []


def test_a_fidelity_score_cannot_hide_behind_a_version_that_never_was(results):
    edit(lambda record: record["stamp"].update(metric_versions={"pair_f1": 9}))
    [fault] = differences(results, load_results("results"))
    assert "fidelity.pair_f1" in fault


def test_a_newer_format_is_refused_by_name(results):
    edit(lambda record: record.update(format=99))
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        load_results("results")


def test_one_damaged_submission_is_left_out_with_a_warning(results):
    for name in ("wordy-walk", "broken"):
        shutil.copytree(RELEASE / "submissions/wordy-walk", Path("submissions", name))
    Path("submissions/broken/submission.json").write_text("{")
    loaded = load_results("results", submissions=find_submissions("submissions"))
    assert list(loaded.submissions) == ["wordy-walk"]
    assert ["broken" in warning for warning in loaded.warnings] == [True]


def test_rescore_stores_new_metrics_and_changes_no_old_one(results, cli):
    assert "cpdag_shd" not in FILE.read_text()
    done = cli("rescore", "results", "--benchmarks", RELEASE / "benchmarks/clinic", "--json")
    assert done.json == {"rescored": len(results.records)}
    assert "cpdag_shd" in FILE.read_text()
    assert differences(load_results("results"), Results(results.records, results.cards)) == []


def test_rescore_refuses_a_benchmark_that_has_changed(results, cli):
    shutil.copytree(RELEASE / "benchmarks/clinic", "clinic")
    edges = Path("clinic/edges.csv")
    edges.write_text(edges.read_text().replace("0.8", "0.9"))
    before = files_in("results")
    done = cli("rescore", "results", "--benchmarks", "clinic")
    assert (done.status, "has changed" in done.err, files_in("results")) == (2, True, before)


def test_an_outdated_audit_shows_no_figure_and_still_verifies(results):
    outdated = [record for record in results.records if awaits_rescoring(record)]
    assert outdated == [r for r in results.records if not r["metrics"]["is_dag"]] != []
    assert {(r["audit"]["total_effect"], r["fidelity"]["sign_right"]) for r in outdated} == {
        (None, None)
    }
    assert "outdated" in printed_tables(results)
    rescore("results", benchmarks=[RELEASE / "benchmarks/clinic"])
    now = load_results("results")
    assert differences(now, results) == []
    assert "outdated" not in printed_tables(now)
    ranked_by = [[r["fidelity"]["pair_f1"] for r in each.records] for each in (now, results)]
    assert ranked_by[0] == ranked_by[1]


def test_an_outdated_audit_hides_no_edited_fidelity(results):
    edit(lambda record: record["fidelity"].update(pair_f1=0.987))
    assert load_results("results").records == results.records


@pytest.mark.parametrize("version", [2, 9])
def test_an_old_audit_cannot_pass_for_another_version(results, version):
    shutil.copytree("results", "now")
    rescore("now", benchmarks=[RELEASE / "benchmarks/clinic"])
    edit(lambda record: record["stamp"].update(metric_versions={"audit": version}))
    [fault] = differences(load_results("now"), load_results("results"))
    assert "audit." in fault or "fidelity." in fault


def test_rescore_leaves_and_names_the_records_whose_data_are_not_here(monkeypatch):
    monkeypatch.setattr(Benchmark, "has_data", False)
    for part in ("records/real/sachs/no-model/pc.json", "benchmarks/sachs.json"):
        Path("out", part).parent.mkdir(parents=True)
        shutil.copy(ROOT / "results" / part, Path("out", part))
    before, said = files_in("out"), []
    assert rescore("out", notify=said.append) == 0
    assert files_in("out") == before
    assert ["harness fetch sachs" in each for each in said] == [True]
