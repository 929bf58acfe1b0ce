"""Whole recordings against a loopback server."""

import json
import random
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

from harness import runs
from harness.data import load_benchmark
from harness.llm import LiveSettings
from harness.llm.recording.cassette import cassettes_in, read_cassette
from tests.server import DROP, MODEL, completion, error
from tests.support import HARNESS, files_in, write_method

METHODS = "llm-pairwise,llm-bfs,got-cd-bfs,got-cd,got-cd[k=1],got-cd[k=5]"
ASIA_FOLDER = Path("cassettes", MODEL, "asia")


def recording(server, methods=METHODS):
    return [
        "record",
        "--model",
        MODEL,
        "--base-url",
        server.url,
        "--benchmarks",
        "asia",
        "--methods",
        methods,
    ]


def heed_ctrl_c():
    """A test run in the background hands down an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def stored_prompts():
    stored = {
        key: each for path in cassettes_in(ASIA_FOLDER) for key, each in read_cassette(path).items()
    }
    return Counter(each.identity.prompt for each in stored.values())


def test_concurrency_changes_neither_cassettes_nor_results(server, cli):
    assert (
        cli(*recording(server), "--concurrency", 1, "--cassettes", "c1", "--out", "r1").status == 0
    )
    assert server.most_in_flight == 1
    server.latency = 0.05
    assert (
        cli(*recording(server), "--concurrency", 8, "--cassettes", "c8", "--out", "r8").status == 0
    )
    assert 1 < server.most_in_flight <= 8
    assert files_in(Path("c1", MODEL, "asia")) == files_in(Path("c8", MODEL, "asia"))
    assert files_in("r1") == files_in("r8")
    replayed = cli(
        "replay",
        "--cassettes",
        "c8",
        "--benchmarks",
        "asia",
        "--methods",
        METHODS,
        "--against",
        "r1",
    )
    assert replayed.status == 0, replayed.err


def test_faults_and_kills_end_in_the_results_of_a_clean_run(server, cli):
    assert cli(*recording(server), "--cassettes", "clean", "--out", "expected").status == 0
    needed = Counter(request["messages"][0]["content"] for request in server.requests)
    chance, lock = random.Random(0), threading.Lock()
    faults = [
        error(429, "slow", {"retry-after": "0"}),
        error(500, "oops"),
        DROP,
        (200, "<html>", {}),
    ]
    answered, enough = Counter(), threading.Event()

    def flaky(request):
        with lock:
            if chance.random() < 0.3:
                return chance.choice(faults)
            answered[request["messages"][0]["content"]] += 1
            if answered.total() >= 15:
                enough.set()
            return None

    server.respond = flaky
    command = [
        *HARNESS,
        *recording(server),
        "--out",
        "got",
        "--concurrency",
        "8",
        "--retries",
        "30",
    ]
    for ending in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, None):
        before = stored_prompts()
        answered.clear()
        enough.clear()
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
        ) as process:
            if ending:
                assert enough.wait(120)
                process.send_signal(ending)
            assert b"Traceback" not in process.communicate(timeout=300)[1]
        assert before <= stored_prompts()
        assert answered <= needed - before, "a stored reply was requested again"
        assert (stored_prompts() == needed) == (ending is None)
    assert process.returncode == 0
    assert files_in("got/records") == files_in("expected/records")
    assert files_in(ASIA_FOLDER) == files_in(Path("clean", MODEL, "asia"))


def test_a_dry_run_sends_and_writes_nothing(server, cli):
    Path("prices.toml").write_text(f'["{MODEL}"]\ninput = 1\noutput = 2\n')
    arguments = *recording(server, "llm-pairwise,got-cd"), "--prices", "prices.toml"
    estimate = cli(*arguments, "--dry-run", "--json").json
    assert estimate["calls"] == 28 + 5
    assert estimate["cost"] == pytest.approx(
        (estimate["prompt_tokens"] + 2 * estimate["completion_tokens"]) / 1e6
    )
    assert not server.requests
    assert list(files_in(".")) == ["prices.toml"]
    assert cli(*arguments, "--max-calls", 10).status == 1
    assert cli(*arguments, "--dry-run", "--json").json["stored_calls"] == 10


def test_a_refused_key_is_status_3(server, cli):
    server.respond = lambda request: error(401, "Incorrect API key")
    done = cli(*recording(server))
    assert (done.status, done.err.count("\n")) == (3, 1)


def test_a_long_prompt_fails_its_own_cell_only(server, cli):
    too_long = error(400, "too long", code="context_length_exceeded")
    server.respond = lambda request: too_long if "Candidate graph" in str(request) else None
    done = cli(*recording(server, "got-cd,llm-bfs"), "--json")
    assert done.status == 1
    assert {r["method"]: r["status"] for r in done.json} == {"got-cd": "failed", "llm-bfs": "ok"}
    replay = "replay", "--model", MODEL, "--benchmarks", "asia", "--methods", "got-cd,llm-bfs"
    assert cli(*replay, "--against", "harness-results", "--out", "again").status == 0
    assert len(cli("prune", "--refusals", "--delete", "--json").json["unused"]) == 1
    server.script()
    assert cli(*recording(server, "got-cd,llm-bfs")).status == 0


def test_unusable_replies_never_pass_as_no_edges(server, cli):
    server.respond = lambda request: completion("I would rather not.")
    [record] = cli(*recording(server, "got-cd"), "--json").json
    assert (record["status"], record["usage"]["calls"], record["usage"]["failed_replies"]) == (
        "failed",
        6,
        3,
    )


def test_a_cell_that_is_not_recorded_is_not_stored(server, cli):
    cli(*recording(server, "got-cd"))
    done = cli(
        "replay", "--model", MODEL, "--benchmarks", "asia", "--methods", "got-cd[k=5]", "--out", "o"
    )
    assert done.status == 1
    assert "--methods 'got-cd[k=5]'" in done.err
    assert not files_in("o/records")


def test_prune_removes_only_what_no_cell_asks_for(server, cli):
    path = write_method(
        "mine.py", "provider.ask('old', str)\nreturn Graph([])", declaration="uses_model=True"
    )
    cli(*recording(server, "got-cd,mine.py"))
    path.write_text(path.read_text().replace("old", "new"))
    cli(*recording(server, "mine.py"))
    assert cli("prune", "--json").json["unused"] == []
    before = stored_prompts()
    assert [e["prompt_ends"] for e in cli("prune", "--methods", path, "--json").json["unused"]] == [
        "old"
    ]
    assert stored_prompts() == before
    cli("prune", "--methods", path, "--delete")
    assert before - stored_prompts() == {"old": 1}


def test_show_prints_the_conversation_and_the_trace(server, cli):
    cli(*recording(server, "got-cd"))
    shown = cli("show", "asia", "got-cd", "--model", MODEL).out
    assert shown.count("Variables:") == 1
    assert all(part in shown for part in ("=== Call 5", "candidate 3 (score", "Aggregate", "F1"))


def test_discover_records_and_replays(server, cli):
    load_benchmark("asia").sample().to_csv("own.csv", index=False)
    command = "discover", "own.csv", "--method", "got-cd", "--model", MODEL, "--json"
    assert cli(*command, "--offline").status == 1
    live = cli(*command, "--base-url", server.url).json
    assert len(live["edges"]) > 4
    assert cli(*command, "--offline").json == live == cli(*command, "--base-url", server.url).json
    assert len(server.requests) == 5


def test_a_new_reply_reruns_a_finished_cell(server):
    selection = runs.Selection(benchmarks="asia", methods="got-cd")
    settings = {"model": MODEL, "live": LiveSettings(server.url), "out": "out"}
    assert [runs.run(selection, **settings).reused for _ in range(2)] == [0, 1]
    next(ASIA_FOLDER.glob("*.json")).unlink()
    server.respond = lambda request: completion('{"edges": [{"cause": "smoke", "effect": "lung"}]}')
    again = runs.run(selection, **settings)
    assert (again.reused, again.records[0]["edges"]) == (0, [["smoke", "lung"]])
    assert json.loads(next(Path("out/records").rglob("*.json")).read_text())[0]["edges"] == [
        ["smoke", "lung"]
    ]


def test_discover_says_when_snapshots_are_mixed(server, cli):
    load_benchmark("asia").sample().to_csv("own.csv", index=False)
    server.script(completion("smoke -> lung", model="an-older-snapshot"))
    done = cli(
        "discover", "own.csv", "--method", "got-cd", "--model", MODEL, "--base-url", server.url
    )
    assert "several snapshots: an-older-snapshot" in done.err


def test_no_thread_races_to_import_what_stores_a_reply(server):
    script = """
import sys, threading
from harness import runs
from harness.llm import LiveSettings

def watch(event, arguments):
    if event == "import" and threading.current_thread() is not threading.main_thread():
        print(arguments[0].partition(".")[0])

sys.addaudithook(watch)
selection = runs.Selection(methods=["got-cd-fair", "llm-bfs[stats=true]"], benchmarks=["asia"])
runs.run(selection, model=sys.argv[1], live=LiveSettings(base_url=sys.argv[2]))
"""
    command = [sys.executable, "-c", script, MODEL, server.url]
    late = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert server.requests
    assert not {"vcr", "openai", "scipy", "harness"} & set(late)


def test_a_cell_counts_as_finished_only_once_its_cassette_is_whole(server, monkeypatch):
    def record(method):
        selection = runs.Selection(methods=[method], benchmarks=["asia"])
        runs.run(selection, model=MODEL, live=LiveSettings(base_url=server.url), out="out")

    record("got-cd")
    path, on_disk = ASIA_FOLDER / "got-cd[k=5].raw.n100.r0.json", []
    monkeypatch.setattr(
        "harness.runs.execute.resume.write_atomic",
        lambda *_: on_disk.append(set(read_cassette(path))),
    )
    record("got-cd[k=5]")
    assert on_disk == [set(read_cassette(path))]
    assert len(on_disk[0]) >= 5


def test_a_method_in_a_worker_sends_its_whole_call_and_keeps_its_own_temperature(server, cli):
    body = """turns = [{"role": role, "content": "a"} for role in ("user", "assistant", "user")]
chances = provider.chat(turns, temperature=0.7, max_tokens=1, logprobs=True).logprobs[0]
provider.chat(turns)
return Graph(problem.variables, [("smoke", "lung")] * (chances["Yes"] > chances["No"]))"""
    path = write_method("mine.py", body, declaration="uses_model=True")
    server.script(completion("Yes", "length", logprobs=[{"Yes": -0.1, "No": -2.4}]))
    [record] = cli(
        *recording(server, path), "--temperature", 0, "--option", "seed=1", "--json"
    ).json
    assert (record["status"], record["edges"]) == ("ok", [["smoke", "lung"]])
    assert [(len(r["messages"]), r["temperature"], r["seed"]) for r in server.requests] == [
        (3, 0.7, 1),
        (3, 0, 1),
    ]
