"""What users stored with a release opens whole, and its cassettes replay to the same graphs."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from harness import runs
from harness.audit import audit_page, audit_text
from harness.data import load_benchmark
from harness.llm import Call, LiveSettings, ModelStore
from harness.metrics import metric, registry
from harness.records.compare import differences
from harness.report import stale_tables, write_site
from harness.runs.execute.rescoring import rescore
from tests.released.wordy_server import serving
from tests.support import files_in

RELEASE = Path(__file__).with_name("d016746")
CLINIC = ["benchmarks/clinic"]


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


def read(name):
    return json.loads(Path(name).read_bytes())


def stored_methods(model):
    return sorted(
        {r["method"] for r in runs.load_results("results").records if r["model"] == model}
    )


@pytest.mark.parametrize(("model", "repeats"), [("simulated-wordy", 2), ("simulated-wordy-set", 1)])
def test_every_method_replays_its_cassettes_to_the_stored_records(model, repeats):
    selection = runs.Selection(benchmarks=CLINIC, methods=stored_methods(model), repeats=repeats)
    run = runs.run(selection, model=model, cassettes="cassettes", jobs=1)
    assert run.unrecorded == {}
    assert len(run.records) == repeats * len(selection.methods)
    assert differences(run.results, runs.load_results("results")) == []


def test_a_record_warns_where_the_newest_reader_would_read_otherwise():
    selection = runs.Selection(benchmarks=CLINIC, methods=["llm-pairwise", "got-cd"])
    run = runs.run(selection, model="simulated-wordy", cassettes="cassettes", jobs=1)
    assert all(record["reader_warnings"] for record in run.records)


def test_resuming_a_recording_buys_nothing_and_changes_no_cassette():
    before = files_in("cassettes")
    selection = runs.Selection(benchmarks=CLINIC, methods=["llm-bfs", "got-cd"], repeats=2)
    with serving() as url:
        run = runs.run(selection, model="simulated-wordy", live=LiveSettings(base_url=url))
    assert (run.new_calls, len(run.records)) == (0, 4)
    assert files_in("cassettes") == before


def test_call_keys_are_unchanged():
    for entry in read("call_keys.json"):
        store = ModelStore(entry["model"], "cassettes")
        assert store.identify(Call(**entry["call"]), entry["repeat"]).key == entry["key"]


def test_a_journal_replays():
    assert [path.suffix for path in Path("killed").glob("*/clinic/*")] == [".journal"]
    selection = runs.Selection(benchmarks=CLINIC, methods=["llm-bfs"])
    [record] = runs.run(selection, model="simulated-killed", cassettes="killed").records
    assert record["edges"] == read("journal_edges.json")


def test_a_cassette_of_a_users_own_table_replays(cli):
    own = ["table.csv", "--method", "got-cd-fair", "--model", "simulated-wordy", "--offline"]
    own += ["--protected", "Age", "--outcome", "Blood Pressure", "--json"]
    assert cli("discover", *own).json["edges"] == read("discovered.json")["edges"]
    assert cli("audit", *own).json["graph"]["edges"] == read("audit.json")["graph"]["edges"]


def test_a_benchmark_folder_keeps_its_checksum():
    card = read("results/benchmarks/clinic.json")
    assert load_benchmark(CLINIC[0]).reference_sha256 == card["reference_sha256"]


def test_a_submission_verifies_with_a_metric_that_it_never_knew(monkeypatch):
    monkeypatch.setattr(registry, "METRICS", [*registry.METRICS])
    metric("arrows")(lambda case: {"arrows": len(case.graph.edges)})
    assert runs.verify(["wordy-walk"], jobs=1) == []
    records = runs.load_results("results", submissions=runs.find_submissions("submissions")).records
    assert all(record["metrics"]["arrows"] == len(record["edges"]) for record in records)


def test_records_open_whole_and_make_a_site():
    results = runs.load_results("results", submissions=runs.find_submissions("submissions"))
    [then] = read("results/records/paper/clinic/simulated-wordy-set/got-cd.json")
    [now] = [record for record in results.records if record["model"] == "simulated-wordy-set"]
    assert {name: now[name] for name in then if name != "metrics"} | {
        "metrics": {name: now["metrics"][name] for name in then["metrics"]}
    } == then
    write_site(results, "site")
    assert "wordy-walk" in Path("site/index.html").read_text(encoding="utf-8")


def test_tables_in_a_releases_layout_fail_no_check():
    assert stale_tables(Path("results")) == []


def test_a_revised_metric_fails_no_stored_record(monkeypatch):
    def revised(each):
        if not (changed := dict.fromkeys({"shd", "path_f1"} & set(each.fields), 7)):
            return each
        return replace(each, version=2, compute=lambda case: each.compute(case) | changed)

    monkeypatch.setattr(registry, "METRICS", [revised(each) for each in registry.METRICS])
    old = runs.load_results("results")
    assert {(r["metrics"]["shd"], r["fidelity"]["path_f1"]) for r in old.records} == {(7, None)}
    rescore("results", benchmarks=CLINIC)
    new = runs.load_results("results")
    assert {(r["metrics"]["shd"], r["fidelity"]["path_f1"]) for r in new.records} == {(7, 7)}
    assert differences(new, old) == []


def test_an_audits_json_still_renders():
    report = read("audit.json")
    assert report["verdict"] in audit_text(report)
    assert "Blood Pressure" in audit_page(report)
