import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

from harness.report.bank_table import bank_score
from harness.runs import load_results
from scripts import cli_reference
from tests.support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])


def test_the_command_reference_is_current():
    assert cli_reference.PAGE.read_text(encoding="utf-8") == cli_reference.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_flags_exist(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    flags = {
        flag
        for line in re.findall(r"\bharness [^`\n]*", text)
        for flag in re.findall(r" (--[a-z-]+)", line)
    }
    assert {flag for flag in flags if f"`{flag}" not in cli_reference.page()} <= {"--help"}


def test_the_diabetes_walk_through_gives_the_verdicts_that_it_shows(cli):
    text = (ROOT / "docs/audit-walkthrough.md").read_text(encoding="utf-8")
    verdicts = []
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(block, {})
        else:
            for line in block.replace("\\\n", " ").splitlines():
                verdicts += re.findall("Verdict: (.*)", cli(*shlex.split(line)[1:]).out)
    assert verdicts == re.findall("Verdict: (.*)", text) != []


def test_the_banks_page_has_the_stored_figures_and_an_example_that_runs(capsys):
    text, results = (ROOT / "docs/bank.md").read_text(encoding="utf-8"), load_results()
    scores = {
        each["benchmark"]: bank_score(each, results.cards[each["benchmark"]])
        for each in results.records
        if (each["suite"], each["model"]) == ("bank", "smollm3-3b-q4")
    }
    assert set(re.findall(r"^\| `([a-z-]+)` \| (\S+) \| (\S+) \|$", text, re.MULTILINE)) == {
        (name, f"{each.auc:.2f}", f"{each.right_directions:.2f}") for name, each in scores.items()
    }
    [example] = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    Path("example.py").write_text(example)
    runpy.run_path("example.py", run_name="__main__")
    assert min(json.loads(capsys.readouterr().out)) > 0.3


def test_the_python_examples_run():
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        if "LiveSettings(" not in block:
            exec(block, names)
    assert names["report"]["verdict"] == "missed-by-graph"
