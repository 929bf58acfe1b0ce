"""One call at a time, over real HTTP."""

import json
import socket
from pathlib import Path

import pytest
import vcr

from harness.errors import CellFailed, InputError, RunStopped, ServiceError
from harness.llm import Call, LiveSettings, ModelStore
from harness.llm.live.endpoint import resolve_endpoint
from harness.llm.live.faults import retry_after
from harness.llm.recording.misses import NotRecorded
from tests.server import DROP, MODEL, completion, error
from tests.support import files_in

CASSETTE = Path("cassettes", MODEL, "b", "cell.json")
KEY = "sk-test-0123456789abcdefSECRET"


def ask(server, *calls, cell="cell", repeat=0, **settings):
    live = server and LiveSettings(**{"base_url": server.url, "first_backoff": 0.001} | settings)
    with (
        ModelStore(MODEL, "cassettes", live=live) as store,
        store.provider("b", cell, repeat) as provider,
    ):
        return provider.complete_all(calls or [Call("hello")])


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


def test_stock_vcrpy_reads_a_cassette(server):
    server.script(completion("stored"))
    ask(server)
    with vcr.use_cassette(str(CASSETTE), serializer="json", record_mode="none") as cassette:
        assert cassette.requests[0].method == "POST"
        assert "stored" in cassette.responses[0]["body"]["string"].decode()


def test_a_miss_shows_the_difference_and_the_command(server):
    ask(server, Call("one\ntwo"))
    with pytest.raises(NotRecorded) as miss:
        ask(None, Call("one\nthree"))
    assert all(part in str(miss.value) for part in ("b/cell", "two", "three", "harness record"))


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "slow down", {"retry-after": "0"}),
        error(500, "oops"),
        error(503, "Loading model"),
        DROP,
        (200, "<html>gateway</html>", {}),
        (200, {"choices": []}, {}),
        (200, {"error": {"message": "upstream failed", "code": 502}}, {}),
    ],
)
def test_a_passing_fault_is_retried_and_not_stored(server, fault):
    server.script(fault, fault, completion("fine"))
    assert ask(server)[0].text == "fine"
    assert len(server.requests) == 3
    assert len(json.loads(CASSETTE.read_text())["interactions"]) == 1


def test_retries_are_bounded_and_in_one_layer(server):
    server.respond = lambda request: error(500, "down")
    with pytest.raises(ServiceError, match="3 tries"):
        ask(server, retries=2)
    assert len(server.requests) == 3


def test_a_time_out_is_retried(server):
    server.latency = 30

    def be_quick_next_time(request):
        server.latency = 0

    server.respond = be_quick_next_time
    assert ask(server, timeout=0.5)[0].text == "none"
    assert len(server.requests) >= 2


def test_retry_after_is_read_in_each_form():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retry_after({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}) == 0
    assert retry_after({"retry-after": "Wed, 21 Oct 2099 07:28:00 GMT"}) > 1e6


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (error(401, "Incorrect API key provided", code="invalid_api_key"), "--api-key-env"),
        (error(404, "The model `x` does not exist", code="model_not_found"), "--model"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "add credit"),
        (error(402, "Insufficient credits"), "add credit"),
        ((404, "404 page not found", {}), "--base-url"),
    ],
)
def test_a_lasting_fault_stops_at_once_and_names_the_fix(server, fault, fix):
    server.respond = lambda request: fault
    with pytest.raises(ServiceError, match=fix):
        ask(server, *(Call(str(number)) for number in range(9)), concurrency=1)
    assert len(server.requests) == 1


def test_a_closed_port_is_reported(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ServiceError, match="--base-url"):
            ask(server, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")


def test_the_token_field_and_the_temperature_are_negotiated(server):
    def reasoning_model(request):
        if "max_tokens" in request:
            return error(
                400, "Unsupported parameter. Use 'max_completion_tokens'.", param="max_tokens"
            )
        if "temperature" in request:
            return error(
                400, "Unsupported value. Only the default (1) is supported.", param="temperature"
            )
        return completion("fine")

    server.respond = reasoning_model
    ask(server, Call("a"), Call("b"), concurrency=1)
    assert len(server.requests) == 4
    sent = json.loads(json.loads(CASSETTE.read_text())["interactions"][0]["request"]["body"])
    assert sent["max_completion_tokens"] == 2048
    assert not {"max_tokens", "temperature"} & set(sent)
    assert ask(None, Call("a"))[0].text == "fine"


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
        assert "m-june, m-may" in provider.cautions()[0]
        assert store.warnings


@pytest.mark.parametrize(
    ("response", "text", "cut_off", "refused"),
    [
        (completion(None), "", False, False),
        (completion(None, refusal="I cannot."), "", False, True),
        (completion("<think>A -> B</think>C -> D"), "C -> D", False, False),
        (completion("<think>A -> B", "length"), "", True, False),
        (completion("A -> B</think>C -> D"), "C -> D", False, False),
        (completion("fine", usage=False), "fine", False, False),
        (error(400, "filtered", code="content_filter"), "", False, True),
    ],
)
def test_odd_replies_are_stored_and_read(server, response, text, cut_off, refused):
    server.script(response)
    ask(server)
    [reply] = ask(None)
    assert (reply.text, reply.cut_off, reply.refused) == (text, cut_off, refused)


def test_a_prompt_that_is_too_long_replays_as_the_same_failure(server):
    server.script(error(400, "maximum context length is 8 tokens", code="context_length_exceeded"))
    for each in (server, server, None):
        with pytest.raises(CellFailed, match="too long"):
            ask(each)
    assert len(server.requests) == 1


def test_max_calls_counts_calls_in_flight(server):
    server.latency = 0.05
    with pytest.raises(RunStopped, match="--max-calls 5"):
        ask(server, *(Call(str(number)) for number in range(20)), max_calls=5, concurrency=16)
    assert len(server.requests) == len(json.loads(CASSETTE.read_text())["interactions"]) == 5


def test_max_cost_is_never_passed_and_needs_a_price(server):
    calls = [Call(str(number), max_tokens=20) for number in range(50)]
    with pytest.raises(InputError, match="needs a price"):
        ask(server, *calls, max_cost=1)
    Path("prices.toml").write_text(f'["{MODEL}"]\ninput = 1000\noutput = 10000\n')
    with pytest.raises(RunStopped, match="--max-cost 1"):
        ask(server, *calls, max_cost=1, prices=Path("prices.toml"), concurrency=16)
    assert len(server.requests) == 4  # Each costs $0.20, and holds $0.265 while in flight.


def test_no_secret_is_stored_or_shown(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-SECRET12345678")
    headers = {"set-cookie": "session=SECRET", "openai-organization": "org-SECRET12345678"}
    server.script((200, completion(f"echo {KEY}")[1], headers), error(401, f"Bad key {KEY}"))
    settings = {"api_key_env": "MY_KEY", "base_url": f"{server.url}?api-key=SECRETINQUERY"}
    ask(server, **settings)
    with pytest.raises(ServiceError) as refused:
        ask(server, Call("again"), **settings)
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert "openai-organization" not in server.headers[0]
    assert "SECRET" not in str(refused.value) + str(files_in("cassettes"))


def test_a_login_in_the_address_is_used_and_not_stored(server):
    ask(server, base_url=server.url.replace("//", "//me:SECRET@"))
    assert server.headers[0]["authorization"].startswith("Basic ")
    assert "SECRET" not in str(files_in("cassettes"))


def test_openais_key_goes_only_where_it_was_meant_to(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(server)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    ask(server, Call("again"))
    assert [each.get("authorization") for each in server.headers] == [None, f"Bearer {KEY}"]


def test_a_missing_key_is_named_before_any_connection():
    with pytest.raises(ServiceError, match="set OPENAI_API_KEY"):
        resolve_endpoint(None, environ={}).require_key()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "!!python/object/apply:os.mkdir [ran]", "damaged"),
        (lambda text: text.replace('"format": 2', '"format": 99'), "format 99"),
        (lambda text: text.replace("none", "A -> B"), "changed after"),
    ],
)
def test_a_bad_cassette_is_refused_by_name(server, damage, message):
    ask(server)
    CASSETTE.write_text(damage(CASSETTE.read_text()))
    with pytest.raises(InputError, match=rf"cell\.json.*{message}"):
        ask(None)
    assert not Path("ran").exists()


def test_a_second_recorder_is_turned_away(server):
    with ModelStore(MODEL, "cassettes", live=LiveSettings(server.url)) as first:
        first.shelf("b")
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
