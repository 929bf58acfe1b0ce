"""The model's flags, on each command that takes them."""

import signal
import subprocess
import threading
from pathlib import Path

import pytest
import typer

from harness.cli import build_app
from harness.cli.flags.model_flags import ModelFlags
from harness.errors import InputError
from tests.server import MODEL, completion, error
from tests.support import HARNESS


def discovery(server, *flags):
    Path("own.csv").write_text("a,b\n" + "".join(f"{n % 7},{n % 5}\n" for n in range(40)))
    model = "--model", MODEL, "--base-url", server.url
    return "discover", "own.csv", "--method", "llm-pairwise", *model, *flags


@pytest.mark.parametrize("command", ["record", "submit", "discover", "audit"])
def test_every_command_that_asks_a_model_has_the_same_flags(command):
    found = typer.main.get_command(build_app()).commands[command]
    flags = {each.opts[0] for each in found.params}
    assert {"--as", "--option", "--temperature", "--timeout", "--note", "--concurrency"} <= flags


def test_an_option_is_json_or_text():
    given = ["seed=1", "effort=low", 'stop=["a=b"]', 'user="7"', "temperature=0.2", "max_tokens=9"]
    live = ModelFlags(option=given).live()
    assert live.options == {"seed": 1, "effort": "low", "stop": ["a=b"], "user": "7"}
    assert (live.temperature, live.max_tokens) == (0.2, 9)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"option": ["seed"]}, "KEY=VALUE"),
        ({"option": ["seed=1", "seed=2"]}, "twice"),
        ({"option": ["think=False"]}, "lower case"),
        ({"option": ["kwargs={think: false}"]}, "not valid JSON"),
        ({"option": ["top_p=NaN"]}, "cannot be sent"),
        ({"option": ["model=other"]}, "cannot set model"),
        ({"option": ["temperature=1"], "temperature": "0"}, "disagree"),
        ({"alias": "cold"}, "--model"),
    ],
)
def test_a_doubtful_flag_is_refused(flags, cause):
    with pytest.raises(InputError, match=cause):
        ModelFlags(**flags).live()


def chosen(letter):
    return completion(f'{{"reasoning": "", "answer": "{letter}"}}')


def test_two_settings_are_two_models_side_by_side(server, cli):
    server.respond = lambda request: chosen("A" if request["effort"] == "low" else "C")
    named = [("--as", effort, "--option", f"effort={effort}") for effort in ("low", "high")]
    found = [cli(*discovery(server, *flags, "--json")).json["edges"] for flags in named]
    assert [len(edges) for edges in found] == [1, 0]
    assert {request["model"] for request in server.requests} == {MODEL}
    assert cli(*discovery(server, "--as", "low", "--offline", "--json")).json["edges"] == found[0]
    assert (
        cli(*discovery(server, "--as", "low", "--offline", "--option", "effort=high")).status == 2
    )


def test_discover_says_why_it_waits(server, cli):
    server.script(error(429, "Slow down"), completion("A"))
    done = cli(*discovery(server))
    assert done.status == 0
    assert "(HTTP 429: Slow down)" in done.err


def test_a_polite_kill_stores_the_reply_in_flight(server, cli):
    asked = threading.Event()
    server.latency, server.respond = 1, lambda request: asked.set() or chosen("A")
    with subprocess.Popen([*HARNESS, *discovery(server)], stderr=subprocess.PIPE) as process:
        assert asked.wait(120)
        process.send_signal(signal.SIGTERM)
        assert b"Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode != 0
    assert cli(*discovery(server, "--offline")).status == 0
