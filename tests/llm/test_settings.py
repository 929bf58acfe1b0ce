"""A recording's edition and settings, and the keys that follow from them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from harness.chat.identity import Identity
from harness.errors import InputError, ServiceError
from harness.llm import Call, ModelStore
from harness.llm.recording.cassette import read_cassette
from harness.llm.recording.misses import NotRecorded
from tests.llm.asking import CASSETTE, MANIFEST, ask, opened, start_in_first_edition
from tests.server import MODEL, completion, error
from tests.support import ROOT


def test_a_new_call_field_leaves_every_shipped_key_as_it_was(monkeypatch):
    @dataclass(frozen=True)
    class Grown(Identity):
        verbosity: str | None = None

    paths = sorted((ROOT / "cassettes").glob("*/asia/got-cd.*.json"))
    before = [list(read_cassette(path)) for path in paths]
    monkeypatch.setattr("harness.llm.recording.cassette.Identity", Grown)
    # Reading also checks each stored checksum, which covers the key.
    after = [read_cassette(path) for path in paths]
    assert [list(each) for each in after] == before != []
    identity = next(iter(after[0].values())).identity
    assert replace(identity, verbosity="low").key != identity.key


def key(**options):
    return Identity(
        "m", (("user", "a"),), 0.7, 2048, 0, 0, 0, Call("", options=options).options
    ).key


def test_a_key_follows_what_the_options_mean():
    assert key(seed=1, top_p=1) == key(top_p=1.0, seed=1, tools=None) != key(seed=2, top_p=1)
    assert key(format={"a": 1, "b": 2}) == key(format={"b": 2, "a": 1})
    reason_first, answer_first = {"why": {}, "answer": {}}, {"answer": {}, "why": {}}
    assert key(format={"properties": reason_first}) != key(format={"properties": answer_first})


def test_a_new_folder_takes_the_newest_edition_and_an_old_one_keeps_its_own(server):
    start_in_first_edition("old")
    for root, edition, header in (("old", 1, (2, 1)), ("new", 3, (2, 3))):
        ask(server, root=root)
        with opened(None, root=root) as provider:
            assert provider.edition.number == provider.source.portable().edition.number == edition
        manifest = json.loads(Path(root, MODEL, "model.json").read_text())
        cassette = json.loads(Path(root, MODEL, "b", "cell.json").read_text())["metadata"]
        assert {(each["format"], each.get("edition")) for each in (manifest, cassette)} == {header}


def test_a_folder_that_borrows_takes_on_the_lenders_settings(server):
    start_in_first_edition("shipped", temperature=0.2)
    ask(server, root="shipped")
    ask(server, root="mine", also_read=[Path("shipped")])
    assert len(server.requests) == 1
    with opened(None, root="mine") as alone:
        assert (alone.edition.number, alone.ask("hello", str)) == (1, "none")


def test_two_editions_are_never_mixed(server):
    start_in_first_edition("old")
    ask(server, Call("a"), root="old", cell="other")
    ask(server, Call("b"))
    store = ModelStore(MODEL, "cassettes", also_read=[Path("old")])
    with pytest.raises(NotRecorded), store.provider("b", "cell") as provider:
        provider.complete(Call("a"))
    assert "another edition" in store.warnings[0]
    Path("old", MODEL, "b", "other.json").rename(CASSETTE.with_name("other.json"))
    with pytest.raises(InputError, match=r"other\.json was recorded with edition 1"):
        ask(None, Call("a"))


def test_cassettes_without_a_manifest_state_their_own_edition(server):
    start_in_first_edition()
    ask(server)
    MANIFEST.unlink()
    assert ModelStore(MODEL, "cassettes").edition.number == 1


def sent(server):
    return [(each.get("temperature"), each["max_tokens"]) for each in server.requests]


def test_a_methods_own_settings_stand_in_a_new_recording_only(server):
    calls = Call("a"), Call("b", temperature=0.7), Call("c", max_tokens=2048)
    ask(server, *calls, temperature=1, max_tokens=50, concurrency=1)
    start_in_first_edition("old", temperature=1, max_tokens=50)
    ask(server, *calls, root="old")
    assert sent(server) == [(1, 50), (0.7, 50), (1, 2048), *[(1, 50)] * 3]
    assert len(ask(None, *calls)) == 3


def test_sending_no_temperature_is_said_where_a_method_states_one(server):
    with opened(server, temperature="none") as provider:
        provider.ask("a", str, temperature=0)
    assert provider.source.cautions() == [
        "The method asks for temperature 0, but this recording sends none."
    ]


def test_a_recordings_options_and_real_model_replay_and_resume_without_flags(server):
    options = {"seed": 1, "chat_template_kwargs": {"enable_thinking": False}}
    ask(server, Call("a", options={"seed": 2}), model="quick", served_model="real", options=options)
    ask(server, Call("b"), model="quick")
    assert [(each["model"], each["seed"]) for each in server.requests] == [("real", 2), ("real", 1)]
    with opened(None, model="quick") as provider:
        assert provider.ask("b", str) == "none"
    assert provider.model == "quick"
    assert provider.source.provenance()["settings"] == {"model": "real", "options": options}
    for other in ({"options": {"seed": 3}}, {"options": {"top_p": 1}}, {"served_model": "other"}):
        with pytest.raises(InputError, match="`served_model`"):
            ask(server, model="quick", **other)


def thinker(request):
    """Needs 3,000 tokens for a hard question."""
    is_starved = request["messages"][0]["content"] == "hard" and request["max_tokens"] < 3000
    return completion("", "length") if is_starved else completion(str(request["max_tokens"]))


def test_a_larger_limit_buys_again_only_what_fell_short(server):
    server.respond, calls = thinker, (Call("easy"), Call("hard"))
    for cell in ("cell", "other"):
        assert [each.text for each in ask(server, *calls, cell=cell)] == ["2048", ""]
    assert [each.text for each in ask(server, *calls, max_tokens=8000)] == ["2048", "8000"]
    assert ask(server, Call("new"))[0].text == "8000"
    assert len(server.requests) == 4
    assert [each.text for each in ask(None, *calls)] == ["2048", "8000"]
    # A cell that was not recorded again replays as before.
    assert [each.text for each in ask(None, *calls, cell="other")] == ["2048", ""]


def test_a_methods_own_limit_is_passed_only_when_it_leaves_no_answer(server):
    server.respond = thinker
    for each in (server, None):
        with opened(each, max_tokens=8000) as provider:
            answers = [provider.ask(prompt, str, max_tokens=8) for prompt in ("easy", "hard")]
        assert answers == ["8", "8000"]
        assert provider.source.cautions() == [
            "The method asks for max_tokens 8, but this recording sent 8,000."
        ]
    assert [limit for _, limit in sent(server)] == [8, 8, 8000]


def test_a_limit_that_the_server_refuses_can_be_lowered(server):
    ask(server, Call("a"))
    too_large = error(400, "max_tokens is too large")
    server.respond = lambda request: too_large if request["max_tokens"] > 1000 else None
    with pytest.raises(ServiceError, match="lower `max_tokens`"):
        ask(server, Call("a"), Call("b"))
    ask(server, Call("a"), Call("b"), max_tokens=1000)
    assert [limit for _, limit in sent(server)] == [2048, 2048, 1000]
    assert len(ask(None, Call("a"), Call("b"))) == 2
