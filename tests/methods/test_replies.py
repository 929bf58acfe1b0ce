import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.llm import Reply
from harness.methods.replies import read_choice, read_edges, read_names
from tests.support import Scripted

NAMES = ["Age", "Brain Volume", "Brain", "MOCA Score"]
EDGE = [("Age", "Brain Volume")]
OPTIONS = {
    "A": "Age causes Brain",
    "B": "Brain causes Age",
    "C": "Neither directly causes the other",
}


@pytest.mark.parametrize(
    "text",
    [
        "Age -> Brain Volume",
        "1. Age -> Brain Volume\nEND",
        "- **Age** → **Brain Volume**",
        '"age" --> "BRAIN VOLUME"',
        "Age => Brain_Volume (older brains shrink)",
        "Brain Volume <- Age",
        "('Age', 'Brain Volume')",
        '```json\n{"edges": [["Age", "Brain Volume"]]}\n```',
        '[{"cause": "Age", "effect": "Brain Volume"}]',
        "Here is the graph:\r\n* Age -> Brain Volume.\r\n",
    ],
)
def test_edges_are_read_as_models_write_them(text):
    assert read_edges(text, NAMES) == EDGE


def test_a_chain_is_its_edges():
    assert read_edges("Age -> Brain -> MOCA Score", NAMES) == [
        ("Age", "Brain"),
        ("Brain", "MOCA Score"),
    ]


def test_an_unknown_name_stays_for_the_scorer():
    assert read_edges("Diet -> Age -> Brain Volume", NAMES) == [("Diet", "Age"), *EDGE]


def test_none_is_an_answer_and_chatter_is_not():
    assert read_edges("None.", NAMES) == read_names("none", NAMES, "Age") == []
    assert read_edges("I am not able to help.", NAMES) is None


def test_names_match_longest_first():
    assert read_names("brain volume, MOCA score", NAMES, "Age") == ["Brain Volume", "MOCA Score"]


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("B", "B"),
        ("**C.**", "C"),
        ("The answer is A.", "A"),
        ("Brain causes Age", "B"),
        ("A good question.", None),
    ],
)
def test_a_choice_is_read(text, letter):
    assert read_choice(text, OPTIONS) == letter


@given(st.text())
def test_any_text_is_read_or_declined(text):
    assert all(len(edge) == 2 for edge in read_edges(text, NAMES) or [])
    assert all(isinstance(name, str) for name in read_names(text, NAMES, "Age") or [])
    assert read_choice(text, OPTIONS) in (*OPTIONS, None)


def test_an_unreadable_reply_is_asked_for_once_more():
    provider = Scripted("", "Age -> Brain Volume")
    assert provider.ask("?", lambda text: read_edges(text, NAMES)) == EDGE
    assert ([call.attempt for call in provider.calls], provider.usage.failed_replies) == ([0, 1], 0)


def test_a_cut_off_reply_keeps_its_complete_lines_and_counts_as_failed():
    provider = Scripted(Reply("Age -> Brain Volume\nMOCA Score -> Brain", cut_off=True))
    assert provider.ask("?", lambda text: read_edges(text, NAMES)) == EDGE
    assert provider.usage.failed_replies == 1
