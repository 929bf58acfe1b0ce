"""A program written against a release keeps working."""

import json
import runpy
from importlib import import_module
from pathlib import Path

import pytest

from tests.released.surface import flags, json_fields, parameters_of
from tests.released.wordy_server import serving

RELEASE = Path(__file__).with_name("d016746")
# Helpers that no doc named, no package exported and nothing uses.
REMOVED = set((RELEASE.parent / "removed.txt").read_text().split())


def frozen(name):
    return json.loads((RELEASE / f"{name}.json").read_bytes())


def test_every_released_name_imports_from_where_it_was():
    lost = {
        f"{module}:{name}"
        for module, names in frozen("names").items()
        for name in names
        if not hasattr(import_module(module), name)
    }
    assert lost == REMOVED


def test_every_exported_call_takes_its_released_arguments():
    broken = []
    for module, names in frozen("names").items():
        for name, then in ((name, then) for name, then in names.items() if then):
            now = parameters_of(getattr(import_module(module), name))
            kept = (
                now["positional"][: len(then["positional"])] == then["positional"]
                and set(then["named"]) <= {*now["named"], *now["positional"]}
                and set(now["required"]) <= set(then["required"])
            )
            broken += [] if kept else [f"{module}:{name}"]
    assert broken == []


def test_every_released_flag_stays_and_no_new_one_is_required():
    now = flags()
    for command, then in frozen("flags").items():
        assert set(then) <= set(now[command])
        assert all(then.get(flag) for flag, required in now[command].items() if required)


def test_the_program_uses_every_flag_that_needs_no_cluster():
    lines = runpy.run_path(str(RELEASE / "program.py"))["COMMANDS"].values()
    for command, then in frozen("flags").items():
        used = {word for line in lines if line.split()[0] == command for word in line.split()}
        assert set(then) - used <= {"--json", "--scheduler"}


@pytest.mark.parametrize("part", ["calls", "commands"])
def test_the_program_runs_and_gets_every_released_json_field(part, monkeypatch):
    monkeypatch.setenv("A_KEY", "simulated")
    program = runpy.run_path(str(RELEASE / "program.py"))
    with serving(program["plain_reply"], ["stop"], 300) as url:
        got = program[part](url)
    for name, fields in frozen("json_fields")[part].items():
        assert set(fields) - json_fields(got[name]) == set(), name


def test_a_star_import_and_a_dotted_path_reach_a_moved_module():
    names = {}
    exec("from harness.runs.records import *\nimport harness.runs", names)
    assert names["storable"](-0.0) == 0 and names["FORMAT"] == 1
    assert names["harness"].runs.cells.Cell is names["harness"].runs.Cell
    with pytest.raises(ImportError):
        exec("from harness.runs.cells import NeverThere")
