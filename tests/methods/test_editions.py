import hashlib
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from harness.llm.editions import edition_in_use, using_edition

from harness import Problem
from harness.chat.readings import noting_readings
from harness.errors import InputError
from harness.methods import load_method
from harness.methods.replies import read_edges
from tests.support import Scripted

NAMES = ["P", "Q", "R"]
PROBLEM = Problem(pd.DataFrame(columns=NAMES), descriptions={"P": "first"}, domain="Letters.")
WORDY = "Removed:\n- Q -> P\n\nFinal graph:\n1. P -> Q"


def asked(spec, edition, *replies):
    provider = Scripted(*replies)
    provider.edition = edition
    with noting_readings(provider.readings):
        return load_method(spec)(PROBLEM, provider), provider


def test_each_edition_has_its_own_reader_in_a_methods_own_threads_too():
    assert read_edges(WORDY, NAMES) == [("P", "Q")]
    with using_edition(1), ThreadPoolExecutor(1) as pool:
        assert pool.submit(read_edges, WORDY, NAMES).result() == [("Q", "P"), ("P", "Q")]
    assert edition_in_use() == 2


def test_a_thread_that_could_belong_to_either_edition_is_refused():
    def under_the_second():
        with using_edition(2), ThreadPoolExecutor(1) as pool:
            return pool.submit(edition_in_use).result()

    with using_edition(1), ThreadPoolExecutor(1) as pool, pytest.raises(InputError):
        pool.submit(under_the_second).result()


def test_a_reply_that_the_editions_read_differently_is_warned_of_apart():
    graph, provider = asked("got-cd[k=1]", 1, WORDY)
    assert graph.edges == (("Q", "P"),)
    assert not graph.warnings
    [warning] = provider.readings.warnings
    assert "edition 2 would not read Q -> P" in warning
    assert provider.readings.span_in(WORDY) is None
    assert not asked("got-cd[k=1]", 1, "P -> Q")[1].readings.warnings
    assert not asked("got-cd[k=1]", 2, WORDY)[1].readings.warnings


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
