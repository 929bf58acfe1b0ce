import hashlib
import re
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from harness import Graph, Problem, method
from harness.errors import InputError
from harness.methods import load_method
from harness.methods.replies import read_edges
from harness.methods.running import running_with
from tests.support import ROOT, Scripted

NAMES = ["P", "Q", "R"]
PROBLEM = Problem(pd.DataFrame(columns=NAMES), descriptions={"P": "first"}, domain="Letters.")
WORDY = "Removed:\n- Q -> P\n\nFinal graph:\n1. P -> Q"


def asked(spec, edition, *replies):
    provider = Scripted(*replies, edition=edition)
    return load_method(spec)(PROBLEM, provider), provider


@method("own-prompt", uses_model=True)
def read_in_a_thread(problem, provider):
    with ThreadPoolExecutor(1) as pool:
        return Graph(NAMES, pool.submit(read_edges, provider.ask("?", str), NAMES).result())


@pytest.mark.parametrize(
    ("edition", "edges"), [(1, {("Q", "P"), ("P", "Q")}), (2, {("P", "Q")}), (3, {("P", "Q")})]
)
def test_a_method_called_directly_reads_by_its_providers_edition_in_any_thread(edition, edges):
    assert set(read_in_a_thread(PROBLEM, Scripted(WORDY, edition=edition)).edges) == edges
    assert read_edges(WORDY, NAMES) == [("P", "Q")]


def test_a_thread_that_could_belong_to_either_edition_is_refused():
    with running_with(Scripted(edition=1)), pytest.raises(InputError, match="two editions"):
        read_in_a_thread(PROBLEM, Scripted(WORDY))


def test_no_code_outside_the_editions_tests_which_one_it_has():
    asks = re.compile(
        r"edition(?:\.number)? *(?:[=!<>]=|[<>]|in|is) *(?:\d|\(\d|First|Second|Third)"
    )
    sources = (path for path in (ROOT / "harness").rglob("*.py") if "editions" not in path.parts)
    assert [path.name for path in sources if asks.search(path.read_text("utf-8"))] == []


def test_only_the_first_edition_sets_a_number_of_relations():
    first, second = (asked("got-cd", edition, "P -> Q")[1].calls for edition in (1, 2))
    assert all("at most 3" in call.prompt and "<answer>" not in call.prompt for call in first)
    assert all("at most" not in call.prompt and "<answer>" in call.prompt for call in second)


@pytest.mark.parametrize(
    "spec", ["llm-bfs-chat", "llm-pairwise-cot", "llm-triplet", "got-cd[together=true]"]
)
def test_a_method_that_came_with_the_second_edition_never_uses_the_first(spec):
    first, second = (
        asked(spec, edition, WORDY, "P", "B\n\nOption A is wrong.") for edition in (1, 2)
    )
    assert first[0] == second[0]
    assert first[1].calls == second[1].calls


@pytest.mark.parametrize(
    ("spec", "reply", "digest"),
    [
        ("llm-pairwise", "A", "6120918534d2"),
        ("llm-bfs", "P", "eec16a99fb0a"),
        ("got-cd", "P -> Q", "1f1c5419a716"),
        ("got-cd[together=true]", "P -> Q", "1c80a5e82378"),
        ("got-cd-bfs", "P", "054e2d376624"),
        ("llm-bfs-chat", "P", "f7ffe1d41555"),
        ("llm-pairwise-cot", "A", "f56c10ba6824"),
        ("llm-triplet", "P -> Q\nQ -> P", "59e9a81c09bd"),
    ],
)
def test_the_second_editions_prompts_never_change(spec, reply, digest):
    """A change voids every recording of this edition. Start another edition instead."""
    calls = asked(spec, 2, "", reply)[1].calls
    sent = repr([call.messages for call in calls])
    assert hashlib.sha256(sent.encode()).hexdigest()[:12] == digest
