"""The `recorded_model` fixture, in a project of a user's own."""

import os
import subprocess
import sys
from pathlib import Path

from tests.server import MODEL, completion

USERS_TEST = f"""
import pytest

@pytest.mark.harness_model("{MODEL}", temperature=0)
@pytest.mark.parametrize("cause", ["smoke", "a/b"])
def test_answer(recorded_model, cause):
    assert recorded_model.ask(cause, str) == cause.upper()
"""


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-p", "harness.pytest_plugin", "--strict-markers"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True)
    return done.stdout


def test_it_replays_by_default_and_records_on_a_flag(server):
    server.respond = lambda request: completion(request["messages"][0]["content"].upper())
    test, address = Path("test_mine.py"), f"--harness-base-url={server.url}"
    test.write_text(USERS_TEST)
    assert "run `pytest --harness-record 'test_mine.py::test_answer[smoke]'`" in run_pytest(address)
    assert not server.requests
    assert "2 passed" in run_pytest("--harness-record", address)
    assert Path("cassettes", MODEL, "test_mine", "test_answer[smoke].json").is_file()
    assert "2 passed" in run_pytest(address)
    test.write_text(USERS_TEST.replace("smoke", "rain"))
    assert f"[rain]' {address}`" in run_pytest(address)
    test.write_text(USERS_TEST.replace("temperature=0", "temperature=1.5"))
    assert "recorded with temperature 0, not 1.5" in run_pytest(address)
    assert len(server.requests) == 2


def test_loading_it_imports_nothing_heavy():
    script = "import sys, harness.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "openai", "vcr", "harness.llm"} & set(loaded)
