"""Prices, and limits on spending."""

import json
from pathlib import Path

import pytest

from harness.errors import InputError, RunStopped
from harness.llm import Call
from harness.llm.live.prices import GivenPrice, find_price
from tests.llm.asking import CASSETTE, ask, opened
from tests.server import MODEL, completion


def test_max_calls_counts_calls_in_flight(server):
    server.latency = 0.05
    with pytest.raises(RunStopped, match="`max_calls=5`"):
        ask(server, *(Call(str(number)) for number in range(20)), max_calls=5, concurrency=16)
    assert len(server.requests) == len(json.loads(CASSETTE.read_text())["interactions"]) == 5


def test_max_cost_is_never_passed_and_needs_a_price(server):
    calls = [Call(str(number), max_tokens=20) for number in range(50)]
    with pytest.raises(InputError, match="needs a price"):
        ask(server, *calls, max_cost=1)
    Path("prices.toml").write_text(f'["{MODEL}"]\ninput = 1000\noutput = 10000\n')
    with pytest.raises(RunStopped, match="`max_cost=1`"):
        ask(server, *calls, max_cost=1, prices=Path("prices.toml"), concurrency=16)
    assert len(server.requests) == 4  # Each costs $0.20, and holds $0.265 while in flight.


def capped(server, cap, calls=40, **call):
    Path("prices.toml").write_text(f'["{MODEL}"]\ninput = 1\noutput = 10\n')
    many = [Call(str(number), **call) for number in range(calls)]
    with pytest.raises(RunStopped, match="`max_cost=") as stopped:
        ask(server, *many, max_cost=cap, prices=Path("prices.toml"), concurrency=16)
    return str(stopped.value)


@pytest.mark.parametrize(
    ("usage", "each"),
    [
        ({"prompt_tokens": 0, "completion_tokens": 5, "total_tokens": 1000}, 0.01),
        ({"prompt_tokens": 0, "completion_tokens": 5, "total_tokens": 3000}, 0.03),
        ({"prompt_tokens": 9, "completion_tokens": 5, "cost": 0.03}, 0.03),
    ],
    ids=["thinking within the limit", "thinking beyond it", "a cost that the service states"],
)
def test_what_is_billed_outside_the_completion_counts(server, usage, each):
    server.latency = 0.01
    server.respond = lambda request: completion("fine", usage=usage)
    message = capped(server, 0.1)
    spent = each * len(server.requests)
    assert 0.05 <= spent <= 0.1
    assert f"${spent:.4f}" in message


def test_a_schema_counts_towards_what_a_call_could_cost(server):
    message = capped(server, 0.05, options={"response_format": {"description": "x" * 50_000}})
    assert "one call could cost $0.07" in message
    assert not server.requests


def test_a_named_recording_has_the_price_of_its_real_model(server):
    with opened(
        server, model="cold", served_model="gpt-4o-mini-2024-07-18", max_cost=1
    ) as provider:
        provider.ask("hello", str)
        assert provider.source.cost() == pytest.approx((100 * 0.15 + 10 * 0.60) / 1e6)


def test_tokens_written_to_a_cache_cost_more():
    usage = {"prompt_tokens": 1000, "prompt_tokens_details": {"cache_write_tokens": 600}}
    cost = GivenPrice(2, 10, cache_write=2.5).of_completion(completion("", usage=usage)[1])
    assert cost == pytest.approx((400 * 2 + 600 * 2.5) / 1e6)


@pytest.mark.parametrize(
    "entry", ["input = 1", "input = 1\noutput = -1", "input = true\noutput = 1"]
)
def test_a_bad_price_is_refused(entry):
    Path("prices.toml").write_text(f'["m"]\n{entry}\n')
    with pytest.raises(InputError, match="no valid price for 'm'"):
        find_price("m", Path("prices.toml"))
