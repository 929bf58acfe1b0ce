import pytest

from harness import runs, submissions
from harness.data import load_benchmark
from tests.support import write_method

ALZHEIMERS = load_benchmark("alzheimers")
REMEMBERED = f"EDGES = {ALZHEIMERS.graph.edges!r}"
FIRST_VALUE = float(ALZHEIMERS.sample()["Sex"][0])
NOTHING = "return Graph([])"


def failed(method):
    return {each.name for each in submissions.check(method) if not each.passed}


@pytest.mark.parametrize("name", ["ges", "got-cd", "complete"])
def test_an_honest_method_passes(name):
    assert failed(name) == set()


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ("return None", "graph"),
        (
            "import random\nnames = list(problem.variables)\n"
            "random.SystemRandom().shuffle(names)\nreturn Graph(names, [names[:2]])",
            "repeatable",
        ),
        (f"problem.data.iloc[0, 0] += 1\n{NOTHING}", "input"),
        (
            f"from harness.data import load_benchmark\nload_benchmark('asia')\n{NOTHING}",
            "reference",
        ),
        (
            "return Graph(problem.variables, EDGES if 'Sex' in problem.variables else [])",
            "shuffled-names",
        ),
        (
            f"known = 'Sex' in problem.data and problem.data['Sex'][0] == {FIRST_VALUE}\n"
            "return Graph(problem.variables, EDGES if known else [])",
            "fresh-data",
        ),
    ],
)
def test_each_breach_is_caught(body, check):
    assert failed(write_method("mine.py", body, head=REMEMBERED)) == {check}


def test_a_call_that_goes_around_the_provider_is_refused(server):
    body = (
        f"import contextlib, urllib.request\nwith contextlib.suppress(OSError):\n"
        f"    urllib.request.urlopen({server.url!r}, b'{{}}')\n{NOTHING}"
    )
    assert failed(write_method("mine.py", body)) == {"network"}
    assert not server.requests


def test_a_new_method_overwrites_nothing(cli):
    assert cli("new-method", "mine").status == 0
    assert [cli("new-method", name).status for name in ("mine", "ges", "../up")] == [2, 2, 2]


def test_a_method_loads_from_an_entry_point(tmp_path, monkeypatch):
    write_method("plugged.py", NOTHING, "plugged")
    (tmp_path / "plugged-1.dist-info").mkdir()
    (tmp_path / "plugged-1.dist-info/METADATA").write_text("Name: plugged\nVersion: 1\n")
    (tmp_path / "plugged-1.dist-info/entry_points.txt").write_text(
        "[harness.methods]\nplugged = plugged:find\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    [record] = runs.run(runs.Selection(benchmarks="asia", methods="plugged")).records
    assert (record["status"], "source_sha256" in record["stamp"]) == ("ok", True)


UNREAD_LOOP = """\
for root in provider.ask("Give the roots as XML.", lambda reply: None) or []:
    provider.ask(f"Effects of {root}?", %s)
return Graph([])"""


def test_a_name_error_behind_an_unread_reply_fails(asia_only):
    path = write_method("mine.py", UNREAD_LOOP % "read_effects", declaration="uses_model=True")
    graph, *others = submissions.check(path)
    assert graph.faults == [
        "Line 7 of mine.py would raise a NameError: read_effects is not defined."
    ]
    assert "could read none of the simulated replies" in graph.warnings[0]
    assert (graph.passed, all(each.passed for each in others)) == (False, True)
