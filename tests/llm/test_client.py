"""Retries and faults, over real HTTP."""

import json
import os
import socket
import sys
from dataclasses import replace
from datetime import date

import pytest

from harness.errors import CellFailed, InputError, ServiceError
from harness.llm import Call
from harness.llm.live.endpoint import resolve_endpoint
from harness.llm.live.shutdowns import shutdown_date, shutdown_notice
from harness.llm.live.transport import Transport
from tests.llm.asking import CASSETTE, ask, opened
from tests.server import DROP, TRICKLE, completion, error
from tests.support import files_in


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


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (error(401, "Incorrect API key provided", code="invalid_api_key"), "`api_key_env`"),
        (error(404, "The model `x` does not exist", code="model_not_found"), "check `model`"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "add credit"),
        (error(402, "Insufficient credits"), "add credit"),
        ((404, "404 page not found", {}), "`base_url`"),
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
        with pytest.raises(ServiceError, match="`base_url`"):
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


def test_a_prompt_that_is_too_long_replays_as_the_same_failure(server):
    server.script(error(400, "maximum context length is 8 tokens", code="context_length_exceeded"))
    for each in (server, server, None):
        with pytest.raises(CellFailed, match="too long"):
            ask(each)
    assert len(server.requests) == 1


def listed(response):
    """Gemini puts its error in a list."""
    return response[0], [response[1]], response[2]


CONTEXT = "This model's maximum context length is 4096 tokens"
PER_DAY = [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (error(413, "Request too large on tokens per minute (TPM): Limit 6000"), "tokens a minute"),
        (error(429, "Request too large for m on tokens per min (TPM)"), "tokens a minute"),
        (error(400, f"{CONTEXT} and your request has 2778 input tokens"), "lower `max_tokens`"),
        (error(400, f"{CONTEXT} (3000 in the messages, 2048 in the completion)"), "lower `max_"),
        (error(400, "max_tokens is too large: 2048. At most 1024."), "lower `max_tokens`"),
        (error(400, "max_tokens: 2048 > 1024, which is the maximum"), "lower `max_tokens`"),
        (error(429, "Rate limit reached on tokens per day (TPD)"), "once that is reset"),
        (error(429, "Rate limit exceeded: free-models-per-day"), "once that is reset"),
        (listed(error(429, "Check your plan and billing.", details=PER_DAY)), "once that is reset"),
        (error(429, "Your team has reached its monthly spending limit."), "spending limit, then"),
        (error(403, "Your team has used all available credits."), "add credit"),
        (error(400, "Your credit balance is too low to access the API."), "add credit"),
        (listed(error(400, "API key not valid. Please pass a valid API key.")), "`api_key_env`"),
        (
            error(400, "Unrecognized request argument supplied: top_k"),
            "(top_k) against any `options`",
        ),
    ],
)
def test_a_services_limit_is_quoted_with_its_fix_and_not_stored(server, fault, fix):
    server.respond = lambda request: fault
    with pytest.raises(ServiceError) as stopped:
        ask(server, options={"top_k": 1})
    said = (fault[1][0] if isinstance(fault[1], list) else fault[1])["error"]["message"]
    assert f"(HTTP {fault[0]}: {said})" in str(stopped.value)
    assert fix in str(stopped.value)
    tries = 3 if "top_k" in said else 1  # A 400 of no known kind may be a stray one.
    assert (len(server.requests), files_in("cassettes")) == (tries, {})


def test_a_prompt_that_alone_passes_the_context_is_not_blamed_on_the_limit(server):
    server.script(error(400, f"{CONTEXT} (5000 in the messages, 2048 in the completion)"))
    with pytest.raises(CellFailed, match="too long"):
        ask(server)


def test_a_reply_that_the_server_broke_off_is_bought_again(server):
    server.script(completion("A -> ", "insufficient_system_resource"), completion("A -> B"))
    ask(server)
    assert ask(None)[0].text == "A -> B"


def test_a_reply_that_trickles_for_ever_times_out(server):
    server.respond = lambda request: TRICKLE
    with pytest.raises(ServiceError, match=r"no whole reply within 0\.2 s.*raise `timeout`"):
        ask(server, timeout=0.2, retries=0)


def test_a_wait_is_announced_once_with_its_reason(server):
    server.respond, told = lambda request: error(429, "Too many requests this minute"), []
    with pytest.raises(ServiceError, match="held to its rate limit in 11 tries"):
        ask(server, notify=told.append, retries=3)
    assert len(told) == 1
    assert told[0].startswith("Waiting 1 s")
    assert "Too many requests this minute" in told[0]


def test_refused_log_probabilities_are_left_out_with_a_caution(server):
    refusal = error(403, "You are not allowed to request logprobs from this model")
    server.respond = lambda request: refusal if "logprobs" in request else completion("A")
    for each in (server, None):
        with opened(each) as provider:
            [reply] = provider.chat_all([Call("a", options={"logprobs": True, "top_logprobs": 5})])
        assert (reply.text, reply.logprobs) == ("A", [])
        assert "log-probabilities" in provider.source.cautions()[0]


@pytest.mark.parametrize(
    ("variable", "value", "fix"),
    [
        ("ALL_PROXY", "socks5://me:SECRET@127.0.0.1:{port}", "pip install socksio"),
        ("HTTPS_PROXY", "socks://me:SECRET@127.0.0.1:{port}", "give an http://"),
        ("SSL_CERT_FILE", "missing.pem", "PEM file"),
    ],
)
def test_an_unusable_network_setting_gets_a_sentence(server, monkeypatch, variable, value, fix):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(variable, value.format(port=server.server_port))
    monkeypatch.setitem(sys.modules, "socksio", None)
    # These variables are heeded only for a remote address. Nothing is sent here.
    remote = replace(resolve_endpoint(server.url), is_loopback=False)
    with pytest.raises(InputError, match=f"{variable}.*{fix}") as refused:
        Transport(remote, timeout=1)
    assert "SECRET" not in str(refused.value)


def test_a_shutdown_is_announced_from_the_openai_packages_list(server):
    assert (
        shutdown_date("gpt-4o-mini") == shutdown_date("gpt-4o-mini-2024-07-18") == date(2027, 1, 14)
    )
    assert shutdown_date("gpt-4o-2024-05-13") == date(2026, 10, 23)
    assert shutdown_date("4o-mini") is shutdown_date("gpt-5.1-mini") is None
    assert "will shut down" in shutdown_notice("gpt-4o-mini", today=date(2027, 1, 1))
    assert "has passed" in shutdown_notice("gpt-4o-mini", today=date(2027, 2, 1))
    told = []
    ask(server, model="cold", served_model="gpt-4o-mini", notify=told.append)
    assert "2027-01-14" in told[0]


def _without_message(finish):
    return 200, {"choices": [{"index": 0, "finish_reason": finish}]}, {}


@pytest.mark.parametrize(
    "response",
    [
        error(400, "Output blocked by content filtering policy"),
        error(400, "litellm.ContentPolicyViolationError: your prompt was flagged"),
        error(403, "Content violates usage guidelines."),
        completion("", finish="refusal"),
        _without_message("content_filter: PROHIBITED_CONTENT"),
    ],
)
def test_other_services_filters_are_stored_refusals(server, response):
    server.script(response)
    assert ask(server)[0].refused
    assert ask(None)[0].refused


@pytest.mark.parametrize(
    "response",
    [_without_message("length"), completion("a", finish="model_context_window_exceeded")],
)
def test_other_services_limits_cut_a_reply_off(server, response):
    server.script(response)
    assert ask(server)[0].cut_off


@pytest.mark.parametrize(
    ("sent", "fault"),
    [(120, ServiceError), (9000, CellFailed)],
)
@pytest.mark.parametrize(
    "message",
    [
        "Exceeds the maximum context length of 4096 tokens: {} tokens from the input messages",
        "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: {} `inputs` tokens",
    ],
)
def test_a_long_prompt_is_told_from_a_high_limit(server, message, sent, fault):
    server.script(error(400, message.format(sent)))
    with pytest.raises(fault, match="`max_tokens`" if fault is ServiceError else "too long"):
        ask(server)
    assert CASSETTE.exists() == (fault is CellFailed)
