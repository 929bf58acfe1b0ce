"""Rate limits: one pace for all calls, and a recording that finishes."""

import random
import threading
import time
from pathlib import Path

import pytest

from harness import runs
from harness.errors import ServiceError
from harness.llm import Call
from harness.llm.live import pace
from harness.llm.live.rate_headers import Allowance, allowances, retry_after
from harness.llm.recording.cassette import cassettes_in, read_cassette
from harness.runs.plan.suites import find_suites
from tests.limits import Limits
from tests.llm.asking import ask
from tests.server import MODEL, completion, error


def test_retry_after_is_read_in_each_form():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retry_after({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}) == 0
    assert retry_after({"retry-after": "Wed, 21 Oct 2099 07:28:00 GMT"}) > 1e6
    assert retry_after({"retry-after": "soon"}, "Please try again in 1m8.5s. Visit") == 68.5


def test_each_services_headers_give_an_allowance():
    def stated(name, left, whole, reset):
        parts = {"remaining": left, "limit": whole, "reset": reset}
        return allowances({name.format(part): value for part, value in parts.items()})

    assert stated("x-ratelimit-{}-tokens", "7", "9", "6m0s") == {"tokens": Allowance(7, 9, 360)}
    assert stated("x-ratelimit-{}-tokens", "-1", "-1", "0") == {}
    in_an_hour = str(int((time.time() + 3600) * 1000))
    [found] = stated("x-ratelimit-{}", "0", "20", in_an_hour).values()
    assert found.seconds_to_reset == pytest.approx(3600, abs=300)
    [found] = stated("anthropic-ratelimit-requests-{}", "1", "5", "2015-01-01T00:00:00Z").values()
    assert found == Allowance(1, 5, 0)


@pytest.mark.parametrize("in_steps", [False, True], ids=["steady", "in steps"])
@pytest.mark.parametrize("binding", [{"requests": 60}, {"tokens": 60 * 2048}], ids=str)
def test_stated_limits_are_kept_to_with_few_refusals(server, in_steps, binding):
    fine = completion("fine")
    server.respond = limits = Limits(minute=1, in_steps=in_steps, reply=lambda _: fine, **binding)
    ask(server, *(Call(str(n)) for n in range(200)), concurrency=16, first_backoff=0.02, retries=0)
    assert limits.statuses[200] == 200
    assert limits.share_refused < 0.1


def test_a_limit_that_is_not_stated_is_found_from_the_refusals(server):
    fine = completion("fine")
    server.respond = limits = Limits(requests=60, minute=1, headers=False, reply=lambda _: fine)
    calls = [Call(str(number), max_tokens=1) for number in range(300)]
    ask(server, *calls, concurrency=8, first_backoff=0.02, retries=0)
    assert limits.statuses[200] == 300
    assert limits.share_refused < 0.1


def test_refusals_that_come_at_any_pace_do_not_make_a_run_crawl(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def wait(self, seconds):
            self.now += seconds + 1e-9

    def seconds_for_1000_calls(share_refused):
        clock, chance, paced = Clock(), random.Random(0), pace.Pace(1, threading.Event())
        monkeypatch.setattr(pace, "time", clock)
        monkeypatch.setattr(paced._changed, "wait", clock.wait)
        for _ in range(1000):
            turn = paced.wait_for_turn(1)
            if chance.random() < share_refused:
                paced.note_refusal(turn, {}, 0)
            else:
                paced.note_reply(turn, {})
        return clock.now

    assert seconds_for_1000_calls(0.02) < 60
    assert seconds_for_1000_calls(0.2) < 1500


def test_a_rolling_daily_limit_stops_the_run_and_says_when_to_go_on(server):
    said = "Rate limit reached on requests per day (RPD). Please try again in 8.64s."
    server.script(error(429, said))
    with pytest.raises(ServiceError, match=r"within 24 hours \(it takes some calls again in 9 s"):
        ask(server)
    server.script(error(429, "Too many requests", {"retry-after": "7200"}))
    with pytest.raises(ServiceError, match=r"in 2 h 0 min, at 20\d\d-.* UTC"):
        ask(server)
    assert len(server.requests) == 2


def test_a_recording_that_a_daily_limit_cuts_short_leaves_whole_suites_and_goes_on(server, cli):
    server.respond = limits = Limits(minute=0.2, stray_every=100)
    command = "record", "--model", MODEL, "--base-url", server.url, "--concurrency", 16
    command += "--suite", "paper,bank,anonymous", "--benchmarks", "asia", "--repeats", 1
    limits.a_day = runs.estimate(runs.Selection(benchmarks="asia"), model=MODEL).calls + 25
    first = cli(*command)
    assert first.status == 3
    assert "in 23 h 10 min" in first.err
    assert f"Complete suites of {MODEL}: paper. Still to do: bank, anonymous." in first.err
    assert cli("replay", "--model", MODEL, "--benchmarks", "asia").status == 0
    limits.next_day()
    assert cli(*command).status == 0
    paths = cassettes_in(Path("cassettes", MODEL, "asia"))
    assert limits.statuses[200] == len({key for path in paths for key in read_cassette(path)})
    assert limits.statuses[400] >= 1


def test_all_starts_with_the_papers_suite_and_the_bank():
    assert [suite.name for suite in find_suites(["all"])][:2] == ["paper", "bank"]
