import ast
import json
import pickle
import shutil
from pathlib import Path
from string import Formatter

import pytest

from harness import runs
from harness.errors import InputError
from harness.records import load_results
from harness.records.compare import differences
from harness.records.same_sentence import same_sentence, unmatched
from harness.sentences import Sentence, from_stored, listed, to_stored
from harness.sentences.catalogue import TEMPLATES
from harness.storage.plain_json import storable
from tests.support import ROOT, write_method

RELEASE = ROOT / "tests/released/d016746"
FILE = Path("out/records/paper/clinic/simulated-wordy/got-cd.json")
READ = Sentence("replies-read", read=3, asked=3)


@pytest.fixture
def replay():
    for name in ("benchmarks", "cassettes", "results"):
        shutil.copytree(RELEASE / name, name)
    selection = runs.Selection(benchmarks=["benchmarks/clinic"], methods=["got-cd"])
    return lambda out: runs.run(
        selection, model="simulated-wordy", cassettes="cassettes", jobs=1, out=out
    )


def test_each_sentence_in_the_source_gives_the_facts_that_its_template_names():
    nodes = [
        node
        for path in (ROOT / "harness").rglob("*.py")
        if "Sentence(" in (text := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(text))
    ]
    calls = [
        n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "Sentence"
    ]
    stated = [call for call in calls if isinstance(call.args[0], ast.Constant)]
    assert len(stated) > 50
    for call in stated:
        named = {name for _, name, _, _ in Formatter().parse(TEMPLATES[call.args[0].value]) if name}
        assert named == {each.arg for each in call.keywords}, call.args[0].value


def test_a_sentence_keeps_its_code_through_pickle_and_json():
    sentence = Sentence("ruled-out", edges=listed([("a", "b"), ("b", "c"), ("c", "d")], 2))
    stored = json.dumps(to_stored(storable(pickle.loads(pickle.dumps(sentence)))))
    loaded = json.loads(stored, object_hook=from_stored)
    assert loaded == sentence == "ruled out a -> b, b -> c and 1 more"
    assert to_stored(loaded) == to_stored(sentence) != sentence


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ({"$code": "from-the-future", "count": 2}, "from-the-future, count=2"),
        ({"$code": "replies-read", "read": 2}, "replies-read, read=2"),
        ({"$code": "timed-out", "seconds": "soon"}, "timed-out, seconds='soon'"),
    ],
)
def test_what_cannot_be_worded_is_shown_and_kept(stored, shown):
    sentence = from_stored(dict(stored))
    assert (sentence, to_stored(sentence)) == (shown, stored)


@pytest.mark.parametrize(
    ("stored", "same"),
    [
        ("Out of 3 replies, 3 were fine", True),
        ("2 of 3 replies could be read", False),
        (Sentence("replies-read", read=2, asked=3), False),
        (Sentence("graphs-read", read=3, asked=3), False),
        (None, False),
    ],
)
def test_sentences_are_compared_by_their_facts(stored, same):
    assert same_sentence(READ, stored) is same


def test_only_the_harness_may_add_a_warning():
    assert [*unmatched(["Mine.", READ], ["Mine."])] == []
    assert [*unmatched(["Mine.", READ], [READ])] == ["has 'Mine.', which is not stored"]
    assert [*unmatched([], [READ])] == [f"lacks {READ!r}, which is stored"]


def test_rewording_fails_no_record_of_either_format(replay, monkeypatch):
    [record] = replay("out").records
    [stored] = json.loads(FILE.read_bytes())
    assert (stored["format"], stored["trace"][0]["note"]["$code"]) == (2, "replies-read")
    assert load_results("out").records[0]["trace"] == record["trace"]
    for code in TEMPLATES:
        monkeypatch.setitem(TEMPLATES, code, "In other words.")
    again = replay("out")
    assert again.reused == 1
    assert load_results("out").records[0]["trace"][0]["note"] == "In other words."
    assert differences(again.results, load_results("out")) == []
    assert differences(again.results, load_results("results")) == []

    stored["trace"][0]["note"]["read"] += 1
    FILE.write_text(json.dumps([stored]))
    [fault] = differences(again.results, load_results("out"))
    assert "trace[0].note" in fault


def test_old_records_stay_as_they_are_beside_new_ones(replay):
    path = Path("results", *FILE.parts[1:])
    before = json.loads(path.read_bytes())
    replay("results")
    new, old = json.loads(path.read_bytes())
    assert (new["format"], old["format"], old) == (2, 1, before[1])


def test_a_release_that_reads_only_format_1_refuses_the_codes(replay, monkeypatch):
    replay("out")
    monkeypatch.setattr("harness.records.store.FORMAT", 1)
    with pytest.raises(InputError, match=r"format 2.*upgrade"):
        load_results("out")


def test_a_methods_own_words_stay_text_and_its_failure_is_a_code():
    body = "return Graph(problem.variables, warnings=['Mine.'], trace=[{'step': 'A', 'code': 'b'}])"
    methods = [write_method("a.py", body, "a"), write_method("b.py", "1 / 0", "b")]
    runs.run(runs.Selection(benchmarks="asia", methods=methods), out="out", jobs=1)
    [own], [failed] = (
        json.loads(p.read_bytes()) for p in sorted(Path("out/records").rglob("*.json"))
    )
    assert (own["warnings"], own["trace"]) == (["Mine."], [{"step": "A", "code": "b"}])
    assert (failed["error"]["$code"], failed["error"]["kind"]) == (
        "method-raised",
        "ZeroDivisionError",
    )
