"""Storing a reply, and finding it again."""

from pathlib import Path

import openai
import pytest
import vcr

from harness.errors import InputError, RunStopped, ServiceError
from harness.llm import Call, LiveSettings, ModelStore
from harness.llm.live.endpoint import resolve_endpoint
from harness.llm.recording.misses import NotRecorded
from tests.llm.asking import CASSETTE, ask, opened
from tests.server import MODEL, Server, completion


def test_a_reply_is_bought_once_and_replayed(server):
    server.script(completion("first"), completion("second"))
    assert [ask(each)[0].text for each in (server, server, None)] == ["first"] * 3
    assert server.requests == [
        {
            "model": MODEL,
            "messages": [{"role": "user", "content": "hello"}],
            "max_tokens": 2048,
            "temperature": 0.7,
        }
    ]


def test_samples_attempts_and_repeats_are_different_calls(server):
    ask(server, Call("a"), Call("a", sample=1), Call("a", attempt=1), Call("a"))
    ask(server, Call("a"), repeat=1)
    assert len(server.requests) == 4


def test_a_siblings_reply_is_copied(server):
    ask(server)
    ask(server, cell="other")
    assert len(server.requests) == 1
    assert CASSETTE.read_bytes() == CASSETTE.with_name("other.json").read_bytes()


def test_a_miss_shows_the_difference_and_the_command(server):
    ask(server, Call("one\ntwo"))
    with pytest.raises(NotRecorded) as miss:
        ask(None, Call("one\nthree"))
    assert all(part in str(miss.value) for part in ("b/cell", "two", "three", "harness record"))


def test_chosen_settings_replay_without_flags_and_are_never_mixed(server):
    ask(server, temperature=0.2, max_tokens=50, token_field="max_completion_tokens")
    assert server.requests[0]["max_completion_tokens"] == 50
    assert ask(None)[0].text == "none"
    with pytest.raises(InputError, match="another folder"):
        ask(server, temperature=0.9)


def test_two_snapshots_are_not_mixed_silently(server):
    server.script(completion("a", model="m-may"), completion("b", model="m-june"))
    ask(server, Call("a"), Call("b"), concurrency=1)
    with ModelStore(MODEL, "cassettes") as store, store.provider("b", "cell") as provider:
        provider.complete_all([Call("a"), Call("b")])
        assert "m-june, m-may" in provider.source.cautions()[0]
        assert store.warnings


def test_a_missing_key_is_named_before_any_connection():
    with pytest.raises(ServiceError, match="set OPENAI_API_KEY"):
        resolve_endpoint(None, environ={}).require_key()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"edition": 3', '"edition": 99'), "edition 99"),
        (lambda text: text.replace('"edition": 3', '"edition": 1'), "changed after"),
        (lambda text: text.replace('"sample": 0', '"sample": 1'), "changed after"),
        (lambda text: text.replace('"format": 2', '"format": 99'), "format 99"),
        (lambda text: text.replace("none", "A -> B"), "changed after"),
    ],
)
def test_a_bad_cassette_is_refused_by_name(server, damage, message):
    ask(server)
    CASSETTE.write_text(damage(CASSETTE.read_text()))
    with pytest.raises(InputError, match=rf"cell\.json.*{message}"):
        ask(None)


def test_a_cassette_is_never_run_as_yaml(server):
    ask(server)
    CASSETTE.write_text("!!python/object/apply:os.mkdir [ran]")
    with pytest.raises(InputError, match="damaged"):
        ask(None)
    assert not Path("ran").exists()


def test_a_second_recorder_is_turned_away(server):
    with ModelStore(MODEL, "cassettes", live=LiveSettings(server.url)) as first:
        first.cassettes_of("b")
        with pytest.raises(InputError, match="Another recorder"):
            ask(server)
    assert not server.requests


def test_a_full_disk_loses_no_stored_reply(server, monkeypatch):
    ask(server)
    before = CASSETTE.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        with pytest.raises(RunStopped, match="No space left"):
            ask(server, Call("more"))
    assert CASSETTE.read_bytes() == before
    assert len(ask(server, Call("hello"), Call("more"))) == 2
    assert len(server.requests) == 3


def test_stock_vcrpy_replays_each_request_with_the_documented_match_on(server):
    server.respond = lambda request: completion(request["messages"][0]["content"].upper())
    ask(server, Call("a"), Call("b"), Call("c"))
    client = openai.OpenAI(api_key="none", base_url=server.url, max_retries=0)

    def replayed(prompt):
        with vcr.use_cassette(
            str(CASSETTE), serializer="json", record_mode="none", match_on=["method", "uri", "body"]
        ):
            messages = [{"role": "user", "content": prompt}]
            reply = client.chat.completions.create(
                model=MODEL, messages=messages, max_tokens=2048, temperature=0.7
            )
        return reply.choices[0].message.content

    assert [replayed(prompt) for prompt in "abc"] == ["A", "B", "C"]
    assert len(server.requests) == 3


def test_a_miss_names_the_option_that_differs(server):
    ask(server, Call("a", options={"seed": 1}))
    with pytest.raises(NotRecorded, match=r"top_p is 0\.5, where None.*\n.*seed is None, where 1"):
        ask(None, Call("a", options={"top_p": 0.5}))


def test_a_renamed_table_is_not_paid_for_again(server):
    for table in ("data-loans", "data-loans (copy)", "asia"):
        with (
            ModelStore(MODEL, "cassettes", live=LiveSettings(server.url)) as store,
            store.provider(table, "cell") as provider,
        ):
            provider.ask("hello", str)
        assert len(server.requests) == (2 if table == "asia" else 1)


def test_a_second_server_is_announced_before_it_is_asked(server):
    told = []
    ask(server, notify=told.append)
    ask(server, Call("more"), notify=told.append)
    assert told == []
    with Server() as other, opened(other, notify=told.append):
        assert not other.requests
    assert all(part in told[0] for part in (server.url, other.url, "`served_model`"))
