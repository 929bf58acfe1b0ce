"""What hosted services send now and then, and what must come of it."""

import json
import shlex
from datetime import UTC, datetime
from pathlib import Path

import pytest

from harness import runs
from harness.errors import InputError, ServiceError
from harness.llm import Call, LiveSettings, ModelStore
from harness.llm.live import endpoint, prices
from harness.llm.recording.cassette import append_to_journal, journal_of, read_cassette
from harness.records.cells import BANK_MODEL
from harness.records.compare import differences
from tests.llm.asking import CASSETTE, ask, opened
from tests.server import DROP, MODEL, Server, completion, error
from tests.support import write_method

YES = completion("Yes", logprobs=[{"Yes": -0.1, "No": -2.4}])
NO_LOGPROBS = error(400, "logprobs are not supported with this model")


def with_chances(prompt="a", rivals=5):
    return Call(prompt, max_tokens=1, options={"logprobs": True, "top_logprobs": rivals})


@pytest.mark.parametrize(
    "fault", [error(400, "We could not parse the JSON body of your request."), (403, "", {})]
)
def test_only_a_fault_that_recurs_stops_the_run(server, fault):
    server.script(fault, fault, completion("fine"))
    assert ask(server)[0].text == "fine"
    server.respond = lambda request: fault
    with pytest.raises(ServiceError, match="in 3 tries"):
        ask(server, Call("another"))


def test_half_a_surrogate_pair_is_stored_quoted_and_replayed(server, cli):
    server.respond = lambda request: completion('\ud83d {"roots": ["smoke"], "effects": []}')
    cells = "--model", MODEL, "--benchmarks", "asia", "--methods", "llm-bfs-chat"
    assert cli("record", "--base-url", server.url, *cells).status == 0
    assert server.requests[-1]["messages"][-2]["content"].startswith("\ufffd")
    assert cli("replay", *cells, "--out", "again", "--against", "harness-results").status == 0


def test_the_older_shape_of_log_probabilities_is_read(server):
    status, body, headers = completion("Yes")
    older = {"tokens": ["Yes"], "top_logprobs": [{"No": -2.4, "Yes": -0.1}]}
    body["choices"][0]["logprobs"] = older
    server.script((status, body, headers))
    [chances] = ask(server, with_chances())[0].logprobs
    assert list(chances.items()) == [("Yes", -0.1), ("No", -2.4)]


def test_a_model_without_log_probabilities_is_said_to_at_its_first_reply(server):
    told, calls = [], [with_chances(prompt) for prompt in "abc"]
    server.respond = lambda request: completion(str(len(told)))
    replies = ask(server, *calls, notify=told.append, concurrency=1)
    assert [reply.text for reply in replies] == ["0", "1", "1"]
    assert "no log-probabilities" in told[0] and "reasoning_effort=none" in told[0]


def test_a_record_from_before_that_warning_still_verifies(server):
    body = "provider.chat([dict(role='user', content='?')], logprobs=True)\n"
    file = write_method("m.py", body + "return Graph(problem.variables)", "m", "uses_model=True")
    selection = runs.Selection(benchmarks="asia", methods=file)
    run = runs.run(selection, model=MODEL, live=LiveSettings(server.url))
    [record] = json.loads(json.dumps(run.records))
    assert "no log-probabilities" in record["warnings"].pop()
    del record["stamp"]["without_logprobs"]
    assert differences(run.results, runs.Results([record], run.cards)) == []


@pytest.mark.parametrize("script", [[NO_LOGPROBS], [YES, *[NO_LOGPROBS] * 4]], ids=len)
def test_a_stray_refusal_of_log_probabilities_costs_none(server, script):
    server.script(*script, YES, YES, YES)
    replies = ask(server, *map(with_chances, "abc"), concurrency=1)
    assert all(reply.logprobs for reply in replies)


@pytest.mark.parametrize("length", [3, 4, 6, 9])
def test_an_outage_is_not_taken_for_a_refusal_of_a_field(server, length):
    outage = [(403, "", {})] * length
    server.respond = lambda request: outage.pop() if outage else refusing()(request)
    replies = ask(server, *map(with_chances, "abc"), concurrency=1)
    assert all(reply.logprobs for reply in replies)
    assert server.requests[-1]["max_tokens"] == 1


def refusing(*, rivals=20, least=1, logprobs=True):
    def respond(request):
        if request["max_tokens"] < least:
            return error(400, f"max_tokens must be greater than or equal to {least}")
        if request.get("top_logprobs", 0) > rivals:
            return error(400, f"Invalid value for 'top_logprobs': must be at most {rivals}.")
        if "logprobs" not in request:
            return completion("Yes")
        return YES if logprobs else error(400, "Das kann dieses Modell nicht.")

    return respond


@pytest.mark.parametrize(
    ("bounds", "sent"),
    [
        ({"rivals": 5}, (1, 5)),
        ({"least": 16}, (16, 20)),
        ({"logprobs": False}, (1, None)),
        ({"rivals": 5, "least": 16}, (16, 5)),
        ({"logprobs": False, "least": 16}, (16, None)),
    ],
    ids=str,
)
def test_a_call_is_asked_again_within_the_services_bounds(server, bounds, sent):
    server.respond = refusing(**bounds)
    calls = [with_chances(prompt, rivals=20) for prompt in "ab"]
    replies = ask(server, *calls, concurrency=1)
    [second] = [each for each in server.requests if each["messages"][0]["content"] == "b"]
    assert (second["max_tokens"], second.get("top_logprobs")) == sent
    assert [bool(reply.logprobs) for reply in replies] == [bool(sent[1])] * 2
    assert ask(None, *calls) == replies


def test_log_probabilities_that_the_user_asked_for_are_never_dropped(server):
    server.respond = refusing(logprobs=False)
    with pytest.raises(ServiceError, match="Das kann"):
        ask(server, options={"logprobs": True})


def test_a_price_follows_the_date(monkeypatch):
    def cost_on(*day):
        class Then(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime(*day, tzinfo=UTC)

        monkeypatch.setattr(prices, "datetime", Then)
        return price.of(1000, 1000)

    price = prices.find_price("gemini-3.8-flash")
    assert cost_on(2027, 1, 1) == pytest.approx(2 * cost_on(2026, 12, 31))


def test_many_short_prompts_are_not_priced_as_one_long_one():
    price = prices.find_price("gpt-6-luna")
    assert price.of(10**6, 0) > 1000 * price.of(1000, 0) * 1.5
    assert price.of_many(1000, 10**6, 5000) == pytest.approx(1000 * price.of(1000, 5))


def test_a_lost_reply_counts_against_the_next_models_limit(server, cli):
    Path("prices.toml").write_text("first = {input=0, output=400}\nsecond = {input=0, output=400}")
    server.script(DROP)
    ask_once = "provider.ask('?', str)\nreturn Graph(problem.variables)"
    file = write_method("m.py", ask_once, "m", "uses_model=True")
    command = "record", "--benchmarks", "asia", "--methods", file, "--base-url", server.url
    # A call can cost $0.82, and the one that is lost is taken to.
    done = cli(*command, "--model", "first,second", "--prices", "prices.toml", "--max-cost", 1.64)
    assert (done.status, [each["model"] for each in server.requests]) == (1, ["first"] * 2)


@pytest.mark.parametrize(
    "damage",
    [lambda line: line[:50], lambda line: b"\0\xff" * 9, lambda line: line.replace(b"none", b"x")],
    ids=["cut", "noise", "altered"],
)
def test_a_damaged_line_of_a_journal_costs_only_its_own_reply(server, damage):
    calls = [Call(str(number)) for number in range(20)]
    ask(server, *calls)
    stored = read_cassette(CASSETTE)
    CASSETTE.unlink()
    for interaction in stored.values():
        append_to_journal(CASSETTE, interaction)
    lines = journal_of(CASSETTE).read_bytes().split(b"\n")
    lines[7] = damage(lines[7])
    journal_of(CASSETTE).write_bytes(b"\n".join(lines))
    ask(server, *calls)
    assert (len(server.requests), len(read_cassette(CASSETTE))) == (21, 20)


@pytest.mark.parametrize("command", ["record", "discover"])
def test_a_method_cannot_read_the_key(server, cli, monkeypatch, command):
    variable, key = f"TOKEN_FOR_{command.upper()}", f"simulated-key-for-{command}"
    monkeypatch.setenv(variable, key)
    monkeypatch.setenv("ITS_OLDER_NAME", key)
    head = "import os\nopen('seen', 'a').write(str(os.environ))"
    body = "provider.ask('?', str)\nreturn Graph(problem.variables)"
    file = write_method("m.py", body, "m", "uses_model=True", head)
    Path("t.csv").write_text("a,b\n" + "".join(f"{n},{n * n % 7}.5\n" for n in range(40)))
    own = {"record": ["--benchmarks", "asia", "--methods"], "discover": ["t.csv", "--method"]}
    model = "--model", MODEL, "--base-url", server.url, "--api-key-env", variable
    assert cli(command, *own[command], file, *model).status == 0
    assert server.headers[0]["authorization"] == f"Bearer {key}"
    assert "PATH" in Path("seen").read_text() and key not in Path("seen").read_text()


def test_new_prompts_go_only_where_the_user_says(server, monkeypatch):
    ask(server, Call("old"))
    with Server() as default:
        monkeypatch.setattr(endpoint, "OPENAI", default.url)
        assert ask(server, Call("old"), base_url=None)
        with pytest.raises(InputError, match=f"`base_url={server.url!r}`"):
            ask(server, Call("new"), base_url=None)
        with pytest.raises(InputError, match="`base_url="):
            ask(server, model=BANK_MODEL, base_url=None)
        assert default.requests == []
        with opened(default) as provider:
            provider.ask("new", str)
        assert len(default.requests) == 1


@pytest.mark.parametrize("method", ["got-cd[k=1]", "pair-odds"])
def test_the_command_for_a_missing_reply_works_as_it_stands(server, cli, monkeypatch, method):
    monkeypatch.setenv("MY_TOKEN", "simulated")
    live = LiveSettings(server.url, "MY_TOKEN", served_model=MODEL, temperature=0)
    with ModelStore("cold", "my replies", live=live) as store, store.provider("b", "c") as provider:
        provider.ask("hello", str)
    replay = "replay", "--cassettes", "my replies", "--benchmarks", "asia", "--methods", method
    missed = cli(*replay)
    offered = shlex.split(missed.err.split("`")[1])
    assert (missed.status, server.url in offered) == (1, True)
    assert cli(*offered[1:]).status == 0
    assert server.headers[-1]["authorization"] == "Bearer simulated"
    assert cli(*replay).status == 0
