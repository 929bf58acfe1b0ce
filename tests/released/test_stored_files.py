"""What users stored with a release opens whole, and its cassettes replay to the same graphs."""

import json
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from harness import runs, submissions
from harness.audit import audit_page, audit_text
from harness.data import load_benchmark
from harness.llm import Call, LiveSettings, ModelStore
from harness.methods import load_method
from harness.metrics import metric, registry
from harness.records.compare import differences
from harness.report import check_run, stale_tables, write_site
from tests.released.surface import GONE
from tests.released.wordy_server import serving
from tests.support import files_in

FIRST, SECOND = "d016746", "07eeb9d"
CLINIC = ["benchmarks/clinic"]
OWN_FILES = {
    "edges-as-json": "examples/edges_as_json.py",
    "likelier-direction": "examples/likelier_direction.py",
    "second-thoughts": "examples/second_thoughts.py",
    "wordy-readers": "submissions/wordy-readers/method.py",
}
# The release, the model, its folder of cassettes, and the folder of the records made from them.
RECORDINGS = [
    (FIRST, "simulated-wordy", "cassettes", "results"),
    (FIRST, "simulated-wordy-set", "cassettes", "results"),
    (SECOND, "simulated-wordy", "cassettes", "results"),
    (SECOND, "simulated-wordy-set", "cassettes", "results"),
    (SECOND, "simulated-wordy", "cassettes", "own-results"),
    (SECOND, "simulated-wordy", "continued", "continued-results"),
]

each_release = pytest.mark.parametrize("release", [FIRST, SECOND])
each_recording = pytest.mark.parametrize(("release", "model", "cassettes", "results"), RECORDINGS)


@pytest.fixture(autouse=True)
def stored(release, tmp_path):
    shutil.copytree(Path(__file__).with_name(release), tmp_path, dirs_exist_ok=True)


def read(name):
    return json.loads(Path(name).read_bytes())


def stored_cells(model, results):
    records = [each for each in runs.load_results(results).records if each["model"] == model]
    methods = sorted({OWN_FILES.get(each["method"], each["method"]) for each in records})
    repeats = len(records) // len(methods)
    return runs.Selection(benchmarks=CLINIC, methods=methods, repeats=repeats), len(records)


def submission():
    [folder] = Path("submissions").iterdir()
    return folder


def with_submissions():
    return runs.load_results("results", submissions=runs.find_submissions("submissions"))


@each_recording
def test_every_method_replays_its_cassettes_to_the_stored_records(model, cassettes, results):
    selection, count = stored_cells(model, results)
    run = runs.run(selection, model=model, cassettes=cassettes, jobs=1)
    assert (len(run.records), check_run(run, Path(results))) == (count, [])


@each_recording
def test_resuming_a_recording_buys_nothing_and_changes_no_cassette(model, cassettes, results):
    before = files_in(cassettes)
    selection, count = stored_cells(model, results)
    with serving() as url:
        live = LiveSettings(base_url=url)
        run = runs.run(selection, model=model, cassettes=cassettes, live=live, jobs=1)
    assert (run.new_calls, len(run.records)) == (0, count)
    assert files_in(cassettes) == before


def replays_when_called(function, folder, cassettes, benchmark, name):
    problem = load_benchmark(benchmark).problem()
    place = Path(benchmark).name
    [path] = Path(folder).glob(f"records/*/{place}/simulated-wordy/{name}.json")
    [record] = [each for each in read(path) if (each["variant"], each["repeat"]) == ("raw", 0)]
    with (
        ModelStore("simulated-wordy", cassettes) as store,
        store.provider(place, f"{name}.raw.n{record['n']}.r0") as provider,
    ):
        edges = function(problem, provider).edges
    return sorted(map(list, edges)) == sorted(record["edges"]) != []


@each_release
@pytest.mark.parametrize("name", ["llm-bfs", "got-cd", "got-cd-guided"])
def test_a_built_in_function_replays_when_it_is_called_directly(name):
    assert replays_when_called(load_method(name).function, "results", "cassettes", *CLINIC, name)


@each_release
def test_a_users_function_replays_when_it_is_called_directly():
    folder = submission()
    function = runpy.run_path(str(folder / "method.py"))["discover"]
    assert replays_when_called(function, folder, folder / "cassettes", "asia", folder.name)


@pytest.mark.parametrize("release", [SECOND])
def test_a_function_that_reads_in_a_thread_replays_edition_1_when_it_is_called_directly():
    function = runpy.run_path(OWN_FILES["wordy-readers"])["discover"]
    assert replays_when_called(function, "continued-results", "continued", *CLINIC, "wordy-readers")


@each_release
def test_call_keys_are_unchanged():
    for entry in read("call_keys.json"):
        store = ModelStore(entry["model"], "cassettes")
        assert store.identify(Call(**entry["call"]), entry["repeat"]).key == entry["key"]


@each_release
def test_a_journal_replays():
    assert [path.suffix for path in Path("killed").glob("*/clinic/*")] == [".journal"]
    selection = runs.Selection(benchmarks=CLINIC, methods=["llm-bfs"])
    [record] = runs.run(selection, model="simulated-killed", cassettes="killed").records
    assert record["edges"] == read("journal_edges.json")


@each_release
def test_a_cassette_of_a_users_own_table_replays(cli):
    own = ["table.csv", "--method", "got-cd-fair", "--model", "simulated-wordy", "--offline"]
    own += ["--protected", "Age", "--outcome", "Blood Pressure", "--json"]
    assert cli("discover", *own).json["edges"] == read("discovered.json")["edges"]
    assert cli("audit", *own).json["graph"]["edges"] == read("audit.json")["graph"]["edges"]


@each_release
def test_a_benchmark_folder_keeps_its_checksum():
    card = read("results/benchmarks/clinic.json")
    assert load_benchmark(CLINIC[0]).reference_sha256 == card["reference_sha256"]


@each_release
def test_a_submission_verifies_with_a_metric_that_it_never_knew(monkeypatch):
    monkeypatch.setattr(registry, "METRICS", [*registry.METRICS])
    metric("arrows")(lambda case: {"arrows": len(case.graph.edges)})
    assert submissions.verify([submission().name], jobs=1) == []
    records = with_submissions().records
    assert all(record["metrics"]["arrows"] == len(record["edges"]) for record in records)


@each_release
def test_records_open_whole_and_make_a_site():
    results = with_submissions()
    [then] = read("results/records/paper/clinic/simulated-wordy-set/got-cd.json")
    then = {name: value for name, value in then.items() if name not in GONE}
    cell = ("simulated-wordy-set", "got-cd")
    [now] = [each for each in results.records if (each["model"], each["method"]) == cell]
    assert {name: now[name] for name in then if name != "metrics"} | {
        "metrics": {name: now["metrics"][name] for name in then["metrics"]}
    } == then
    write_site(results, "site")
    assert submission().name in Path("site/index.html").read_text(encoding="utf-8")


@each_release
def test_tables_in_a_releases_layout_fail_no_check():
    assert stale_tables(Path("results")) == []


@each_release
def test_a_revised_metric_fails_no_stored_record(monkeypatch):
    def revised(each):
        if not (changed := dict.fromkeys({"shd", "path_f1"} & set(each.fields), 7)):
            return each
        return replace(each, version=2, compute=lambda case: each.compute(case) | changed)

    monkeypatch.setattr(registry, "METRICS", [revised(each) for each in registry.METRICS])
    old = runs.load_results("results")
    assert {(r["metrics"]["shd"], r["fidelity"]["path_f1"]) for r in old.records} == {(7, None)}
    runs.rescore("results", benchmarks=CLINIC)
    new = runs.load_results("results")
    assert {(r["metrics"]["shd"], r["fidelity"]["path_f1"]) for r in new.records} == {(7, 7)}
    assert differences(new, old) == []


@pytest.mark.parametrize("release", ["07eeb9d"])
def test_an_audits_json_still_renders():
    report = read("audit.json")
    assert report["verdict"] in audit_text(report)
    assert "Blood Pressure" in audit_page(report)
