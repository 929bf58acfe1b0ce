"""A bank is recorded once, and then answers every sample, size and repeat."""

import json
import math
import socket
from pathlib import Path

import pytest

from harness import runs
from harness.data import list_benchmarks, load_benchmark
from harness.llm import LiveSettings
from harness.llm.recording.cassette import read_cassette
from harness.records.cells import BANK_MODEL
from harness.report.bank_table import BankScore, bank_score
from harness.storage.locations import shipped
from tests.llm.asking import start_in_first_edition
from tests.server import MODEL, completion, simulated_response
from tests.support import files_in

BANK = Path("cassettes", MODEL, "asia", "bank.json")


def record(cli, server, *flags, benchmarks="asia"):
    model = "--model", MODEL, "--base-url", server.url
    done = cli("record", "--suite", "bank", "--benchmarks", benchmarks, *model, *flags)
    assert done.status == 0, done.err
    return done


def test_the_suite_holds_every_benchmark_of_at_most_30_variables():
    small = {name for name in list_benchmarks() if len(load_benchmark(name).graph.nodes) <= 30}
    assert set(runs.SUITES["bank"].benchmarks) == small


def test_one_recording_answers_every_cell_and_none_stores_a_copy(server, cli):
    record(cli, server)
    before = files_in("cassettes")
    assert sorted(Path(name).name for name in before) == ["bank.json", "model.json"]
    selection = runs.Selection("leaderboard", "asia", "pair-odds", repeats=4, n=[30, 900])
    for live in (None, LiveSettings(server.url)):
        run = runs.run(selection, model=MODEL, live=live, jobs=1)
        assert [each["status"] for each in run.records] == ["ok"] * 16
    assert (files_in("cassettes"), len(server.requests)) == (before, 56)
    assert (run.records[0]["calls"], run.records[0]["stamp"]["bank_calls"]) == ([], 56)
    assert runs.prune(model=MODEL) == runs.replies.upkeep.Unused()


def test_a_bank_needs_no_data(server, cli):
    assert not load_benchmark("sachs").has_data
    assert "Sachs" in record(cli, server, benchmarks="sachs").out
    assert len(server.requests) == 110


def test_a_bank_joins_any_edition_and_keeps_its_own_settings(server, cli):
    start_in_first_edition(temperature=1.0, max_tokens=500)
    record(cli, server)
    assert {(each["temperature"], each["max_tokens"]) for each in server.requests} == {(0, 1)}
    record(cli, server, "--cassettes", "newer", "--out", "other")
    assert files_in(BANK.parent) == files_in(Path("newer", MODEL, "asia"))


def test_a_service_without_log_probabilities_gives_a_usable_bank_and_is_said_to(server, cli):
    def bare(request):
        return completion(simulated_response(request)[1]["choices"][0]["message"]["content"])

    server.respond = bare
    done = record(cli, server, "--json")
    assert "no log-probabilities" in done.err
    assert done.json[0]["metrics"]["f1"] > 0.5
    assert "without log-probabilities" in done.json[0]["warnings"][0]
    assert runs.prune(model=MODEL, refusals=True).interactions == {}


def test_a_services_indentation_is_not_stored(server, cli):
    status, body, headers = completion("Yes\n  really")
    server.respond = lambda request: (status, json.dumps(body, indent=2), headers)
    record(cli, server)
    stored = next(iter(read_cassette(BANK).values()))
    assert "\n" not in stored.body and json.loads(stored.body) == body


def test_a_users_table_is_asked_about_once_whatever_the_seed(server, cli):
    load_benchmark("asia").sample().to_csv("mine.csv", index=False)
    command = "discover", "mine.csv", "--method", "pair-odds", "--model", MODEL, "--json"
    first = cli(*command, "--base-url", server.url)
    assert first.json["edges"] == cli(*command, "--offline", "--seed", 3).json["edges"] != []
    assert len(server.requests) == 56


def test_the_score_of_a_bank_counts_a_tie_as_half():
    chances = [["a", "b", 0.9], ["b", "a", 0.1], ["b", "c", 0.5], ["c", "b", 0.5]]
    card = {"edges": [["a", "b"], ["b", "c"]]}
    assert bank_score({"confidence": chances}, card) == BankScore(3.5 / 4, 0.75)
    assert bank_score({"confidence": []}, card) == BankScore(None, None)


def test_the_shipped_bank_is_whole_and_replays_with_no_socket(monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("A socket was opened."))
    run = runs.run(runs.Selection("bank"), jobs=1)
    sizes = {name: len(card["nodes"]) for name, card in run.cards.items()}
    asked = {each["benchmark"]: each["stamp"]["bank_calls"] for each in run.records}
    assert asked == {name: math.perm(size, 2) for name, size in sizes.items()}
    assert (run.model, {each["status"] for each in run.records}) == (BANK_MODEL, {"ok"})
    banks = shipped("cassettes").glob(f"{BANK_MODEL}/*/bank.json")
    assert sum(path.stat().st_size for path in banks) < 25e6
