"""A method on a user's own table is held as it is in a suite."""

import os
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

from harness import Graph, method, runs
from harness.errors import CellFailed, InputError, ServiceError
from harness.methods import load_method
from tests.support import Scripted, run_process, write_method

TABLE = pd.DataFrame(
    {"a": [1.5, 2.5, 4.0, 3.5], "b": [2.0, 1.0, 5.5, 3.0], "c": [0.1, 0.9, 0.3, 0.2]}
)
FIRST_PAIR = "return Graph(problem.variables, [('a', 'b')])"


@pytest.fixture
def discover(cli):
    TABLE.to_csv("own.csv", index=False)
    return lambda *more: cli("discover", "own.csv", "--method", "mine.py", "--json", *more)


def has_ended(pid):
    for _ in range(100):
        status = Path(f"/proc/{pid}/stat")
        try:
            os.kill(pid, 0)
            if status.exists() and status.read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except (ProcessLookupError, FileNotFoundError):
            return True
        time.sleep(0.05)
    return False


def test_prints_stay_out_of_json_and_no_child_stays_behind():
    TABLE.to_csv("own.csv", index=False)
    head = "import os, subprocess, sys\nprint('loading')\nos.write(1, b'from C')"
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid"
    body = f"print('working')\nreturn Graph(problem.variables, [('a', 'b')], warnings=[{child}])"
    write_method("mine.py", body, head=head)
    graph = run_process("discover", "own.csv", "--method", "mine.py", "--json").json
    assert graph["edges"] == [["a", "b"]]
    assert has_ended(int(graph["warnings"][0]))


@pytest.mark.parametrize(
    ("head", "body", "status", "cause"),
    [
        ("", "import os; os._exit(0)", 1, "exited with status 0"),
        ("import os; os._exit(0)", FIRST_PAIR, 2, "exited with status 0"),
        ("while True: pass", FIRST_PAIR, 2, "did not finish loading within 1 s"),
    ],
)
def test_a_method_that_gives_no_graph_never_ends_in_status_0(discover, head, body, status, cause):
    write_method("mine.py", body, head=head)
    done = discover("--time-limit", 1 if "while" in head else 60)
    assert (done.status, done.out, cause in done.err) == (status, "", True)


def test_a_function_from_a_notebook_runs_here_or_under_a_limit():
    places, lock = [], threading.Lock()

    @method("noted")
    def noted(problem, provider):
        with lock:
            places.append(os.getpid())
        return Graph(problem.variables, [("a", "b")])

    @method("endless")
    def endless(problem, provider):
        time.sleep(600)

    assert (runs.discover(TABLE, noted).edges, places) == ((("a", "b"),), [os.getpid()])
    with pytest.raises(InputError, match="put it in a file"):
        runs.discover(TABLE, noted, time_limit=1)
    with pytest.raises(CellFailed, match="did not finish"):
        runs.discover(TABLE, endless, time_limit=0.2)


def test_a_graph_is_edited_for_a_method_that_cannot_use_knowledge():
    @method("backwards")
    def backwards(problem, provider):
        return Graph(problem.variables, [("b", "a"), ("b", "c")])

    graph = runs.discover(TABLE, backwards, tiers="a < b", require="a->c")
    assert graph.edges == (("a", "c"), ("b", "c"))
    assert "edited afterwards" in graph.warnings[0]

    @method("aware", uses_knowledge=True)
    def aware(problem, provider):
        return Graph(problem.variables, problem.knowledge.required)

    graph = runs.discover(TABLE, aware, require="a->c")
    assert (graph.edges, graph.warnings) == ((("a", "c"),), ())


def test_the_provider_keeps_its_counts_and_its_own_errors():
    @method("stubborn", uses_model=True)
    def stubborn(problem, provider):
        try:
            provider.ask("Which?", str)
        except Exception:
            return Graph(problem.variables)
        return Graph(problem.variables, [("a", "b")])

    class Down(Scripted):
        def complete(self, call):
            raise ServiceError("The service is down.")

    provider = Scripted("", "this")
    assert runs.discover(TABLE, stubborn, provider=provider).edges
    assert (provider.usage.calls, provider.usable_replies) == (2, 1)
    with pytest.raises(ServiceError):
        runs.discover(TABLE, stubborn, provider=Down())


def test_two_methods_each_import_their_own_helper_as_it_now_is():
    def summary(name, text):
        write_method(f"{name}/method.py", FIRST_PAIR, name, head="import helper")
        Path(name, "helper.py").write_text(f"TEXT = {text!r}")
        return load_method(name).function.__wrapped__.__globals__["helper"].TEXT

    assert [summary("one", 1), summary("two", 2), summary("two", 3)] == [1, 2, 3]


def test_a_lone_file_owns_only_the_modules_that_it_imports():
    Path("helper.py").write_text("def later():\n    import deeper")
    for name in ("deeper.py", "unrelated.py", "notes.txt"):
        Path(name).write_text("")
    found = load_method(write_method("method.py", FIRST_PAIR, head="import json, helper"))
    assert list(found.helper_files) == ["helper.py", "deeper.py"]
