"""A model that was asked only part of the leaderboard."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from harness import runs, submissions
from harness.llm import LiveSettings
from tests.server import MODEL, Server

SMALL = replace(
    runs.SUITES["leaderboard"],
    methods=("empty", "got-cd", "llm-bfs", "complete"),
    later_methods=("complete",),
    benchmarks=("asia",),
    variants=("raw",),
    repeats=2,
    model_repeats=2,
)
LEADERBOARD = runs.Selection("leaderboard")
RECORDS = Path("results/records/leaderboard/asia")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Both repeats of got-cd, and nothing of llm-bfs."""
    home = tmp_path_factory.mktemp("recorded")
    with pytest.MonkeyPatch.context() as patch, Server() as server:
        patch.setitem(runs.SUITES, "leaderboard", SMALL)
        selection = replace(LEADERBOARD, methods=["empty", "got-cd", "complete"])
        places = {"cassettes": home / "cassettes", "out": home / "results"}
        runs.run(selection, model=MODEL, live=LiveSettings(server.url), jobs=1, **places)
    return home


@pytest.fixture(autouse=True)
def copied(recorded, monkeypatch, tmp_path):
    shutil.copytree(recorded, tmp_path, dirs_exist_ok=True)
    monkeypatch.setitem(runs.SUITES, "leaderboard", SMALL)


def cassette(repeat):
    return Path("cassettes", MODEL, "asia", f"got-cd.raw.n100.r{repeat}.json")


def replay(selection=LEADERBOARD):
    return runs.run(selection, model=MODEL, out="results", jobs=1)


def test_what_was_never_asked_is_left_out_with_a_note():
    cassette(1).unlink()
    run = replay()
    assert (run.unrecorded, run.total, run.done) == ({}, 5, 5)
    assert "got-cd (1 of 2 cells), llm-bfs." in run.warnings[-1]


def test_a_miss_fails_a_method_that_was_named_or_begun():
    assert len(replay(replace(LEADERBOARD, methods=["llm-bfs"])).unrecorded) == 2
    shutil.copy(cassette(0), cassette(0).with_name("llm-bfs.raw.n100.r0.json"))
    assert [cell.name for cell in replay().unrecorded] == ["llm-bfs.raw.n100.r0"]


def test_verify_passes_with_an_unfinished_recording_and_without_the_later_methods():
    shutil.copy(cassette(0), cassette(0).with_name("llm-bfs.raw.n100.r0.json"))
    (RECORDS / "no-model/complete.json").unlink()
    assert submissions.verify(suites=["leaderboard"], jobs=1) == []


def test_verify_notices_a_deleted_record_and_a_deleted_cassette():
    for path in (RECORDS / MODEL / "got-cd.json", RECORDS / "no-model/complete.json"):
        path.write_text(json.dumps(json.loads(path.read_text())[1:]))
    cassette(1).unlink()
    faults = sorted(submissions.verify(suites=["leaderboard"], jobs=1))
    assert [fault[:45] for fault in faults] == [
        "asia/complete.raw.n100.r0 has no stored recor",
        "asia/got-cd.raw.n100.r0 has no stored record ",
        "asia/got-cd.raw.n100.r1 asks simulated-for-te",
    ]


def test_other_settings_under_one_name_replace_no_record(server, cli):
    command = "record", "--suite", "leaderboard", "--methods", "got-cd", "--out", "results"
    command += "--model", MODEL, "--base-url", server.url, "--cassettes", "other"
    done = cli(*command, "--temperature", 0)
    assert (done.status, "--as" in done.err, server.requests) == (2, True, [])


def test_a_limit_holds_for_several_models_together(server, cli):
    command = "record", "--benchmarks", "asia", "--methods", "got-cd", "--base-url", server.url
    assert cli(*command, "--model", "first,second", "--max-calls", 7).status == 1
    assert [request["model"] for request in server.requests] == ["first"] * 5 + ["second"] * 2
    assert [each["model"] for each in runs.load_results("harness-results").records] == ["first"]


def test_verify_says_which_records_it_could_not_check_without_their_data(monkeypatch, tmp_path):
    monkeypatch.setenv("HARNESS_DATA_DIR", str(tmp_path))
    stored = (RECORDS / "no-model/empty.json").read_text()
    path = Path("results/records/real/sachs/no-model/empty.json")
    path.parent.mkdir(parents=True)
    path.write_text(stored.replace('"benchmark":"asia"', '"benchmark":"sachs"'))
    notes = []
    assert submissions.verify(suites=["real"], notify=notes.append) == []
    assert notes == [
        "Not checked: the 2 records of sachs, whose data are not here; `harness fetch sachs` gets "
        "them."
    ]
