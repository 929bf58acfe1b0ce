"""Edition 3: its schemas, its reader, its mended method, and services that take no schema."""

import hashlib
import json
import math

import pandas as pd
import pytest

from harness import Problem, runs
from harness.data import load_benchmark
from harness.editions import EDITIONS
from harness.errors import InputError, ServiceError
from harness.llm import LiveSettings, ModelStore, Reply
from harness.methods import load_method, pair_odds
from tests.llm.asking import MANIFEST, opened, start_in_first_edition
from tests.server import MODEL, completion, error
from tests.support import Scripted, files_in, simulated

NAMES = ["P", "Q", "R"]
PROBLEM = Problem(pd.DataFrame(columns=NAMES), descriptions={"P": "first"}, domain="Letters.")
METHODS = ["llm-pairwise", "llm-bfs", "got-cd", "got-cd[together=true]", "got-cd-bfs"]
METHODS += ["llm-bfs-chat", "llm-pairwise-cot", "llm-triplet"]
WITH_DATA = ["pc-llm", "got-cd-guided", "got-cd-fair", "order-guided"]
EDGE = '{"edges": [{"cause": "P", "effect": "Q"}]}'


def calls_of(spec, problem, truth):
    provider, calls = simulated(truth, "accuracy=1,noise=0", edition=3), []
    answer = provider.source.complete
    provider.source.complete = lambda call: calls.append(call) or answer(call)
    return load_method(spec)(problem, provider), provider, calls


def check_strict(schema):
    """OpenAI's documented rules. Gives the values of all the enums."""
    keywords = {"type", "enum", "items", "minItems", "maxItems", "properties", "required"}
    assert set(schema) <= keywords | {"additionalProperties"}
    if schema["type"] == "object":
        assert schema["required"] == list(schema["properties"])
        assert schema["additionalProperties"] is False
        return [value for each in schema["properties"].values() for value in check_strict(each)]
    if schema["type"] == "array":
        assert 0 <= schema["minItems"] <= schema["maxItems"]
        return check_strict(schema["items"])
    values = schema.get("enum", [])
    assert len(values) <= 250 or len("".join(values)) <= 15_000
    assert not set('"\n') & set("".join(values))
    return values


def schema_of(call):
    return call.options["response_format"]["json_schema"]["schema"]


@pytest.mark.parametrize("spec", METHODS + WITH_DATA)
def test_every_question_has_a_strict_schema_and_a_truthful_answer_is_read(spec):
    asia = load_benchmark("asia")
    graph, provider, calls = calls_of(spec, asia.problem(), asia.graph)
    assert all(check_strict(schema_of(call)) and "JSON" in call.prompt for call in calls)
    assert provider.usable_replies == len(calls) > 0
    assert spec in WITH_DATA or graph == asia.graph


@pytest.mark.parametrize(
    "names",
    [[f"v{n}" for n in range(700)], [f"{n:060}" for n in range(300)], ['6" pipe', "a\nb", "c"]],
    ids=["many", "long", "quoted"],
)
def test_names_that_a_service_would_refuse_stay_out_of_the_schema(names):
    provider = Scripted(json.dumps({"edges": [{"cause": names[0], "effect": names[1]}]}), edition=3)
    assert provider.ask_graph(Problem(pd.DataFrame(columns=names))) == [(names[0], names[1])]
    assert check_strict(schema_of(provider.calls[0])) == []


@pytest.mark.parametrize(
    ("reply", "edges"),
    [
        (EDGE, [("P", "Q")]),
        (f"```json\n{EDGE}\n```", [("P", "Q")]),
        ('{"edges": []}', []),
        ('{"edges": [{"cause": "P", "effect": "Z"}]}', None),
        ('{"edges": [["P", "Q"]]}', None),
        ('{"edges": [{"cause": ["P"], "effect": "Q"}]}', None),
        ('{"edges": "PQ"}', None),
        (f"Draft: {EDGE} Final: {EDGE}", None),
        ("P -> Q", None),
        ("{" * 5000 + "}", None),
        (Reply(EDGE[:-5], cut_off=True), None),
    ],
)
def test_a_reply_is_its_json_or_nothing(reply, edges):
    assert Scripted(reply, edition=3).ask_graph(PROBLEM) == edges


@pytest.mark.parametrize(
    ("edition", "replies"),
    [
        (1, ["P -> Q\nP -> Z\nP -> Q", "Q, Z, R", "B"]),
        (2, ["P -> Q\nP -> Z\nP -> Q", "Q, Z, R", "<answer>B</answer>"]),
        (3, [EDGE, '{"names": ["Q", "Z", "R", "Q"]}', '{"answer": "B"}']),
    ],
)
def test_a_method_has_the_same_three_asks_in_every_edition(edition, replies):
    provider = Scripted(*replies, edition=edition)
    assert provider.ask_graph(PROBLEM) == [("P", "Q")]
    assert provider.ask_names(PROBLEM, "What causes R?", about="R") == ["Q"]
    assert provider.ask_choice(PROBLEM, "Which comes last?", ["rain", "mud"]) == "mud"
    with pytest.raises(InputError, match="2 to 26"):
        provider.ask_choice(PROBLEM, "Which?", ["rain"])


def test_a_letters_spellings_add_up():
    chances = {"A": 0.4, "B": 0.3, '"B': 0.2, " B": 0.1}
    tokens = [{'{"': 0.0, "{": -9.0}, {token: math.log(p) for token, p in chances.items()}]
    assert EDITIONS[3].log_odds_of_a(tokens) == pytest.approx(math.log(0.4 / 0.6))


def effects_of_p(*answers):
    replies = ['{"roots": ["P"]}'] * 5 + [json.dumps({"effects": each}) for each in answers]
    provider = Scripted(*replies, '{"effects": []}', edition=3)
    graph = load_method("got-cd-bfs")(PROBLEM, provider)
    return graph, [call.prompt for call in provider.calls if "caused by P?" in call.prompt]


def test_got_cd_bfs_keeps_the_answers_that_agree_and_not_the_longest():
    _, prompts = effects_of_p(["Q", "R"], ["Q"], ["Q"], ["Q"], ["Q"])
    assert "Candidate 1: Q\nCandidate 2: Q\n" in prompts[3]


@pytest.mark.parametrize("answers", [([], [], []), (["Q", "R"], [], [])])
def test_got_cd_bfs_does_not_overrule_answers_that_agree_on_none(answers):
    graph, prompts = effects_of_p(*answers)
    assert (graph.edges, len(prompts)) == ((), 3)


@pytest.mark.parametrize(
    ("spec", "digest"),
    [
        ("llm-pairwise", "db42c9c8a273"),
        ("llm-bfs", "1b9559faa6e1"),
        ("got-cd", "092cf521ddd1"),
        ("got-cd[together=true]", "f5b603c05d67"),
        ("got-cd-bfs", "a3ff6053d837"),
        ("llm-bfs-chat", "6d59bcfdff51"),
        ("llm-pairwise-cot", "adb4167f1d04"),
        ("llm-triplet", "3755eb28ca6b"),
        ("got-cd-fair", "8a1817647885"),
        ("order-guided", "29bb7a282076"),
    ],
)
def test_its_prompts_and_schemas_never_change(spec, digest):
    """A change voids every recording of this edition. Start another edition instead."""
    asia = load_benchmark("asia")
    calls = calls_of(spec, asia.problem(), asia.graph)[2]
    sent = repr([(call.messages, call.options, call.max_tokens) for call in calls])
    assert hashlib.sha256(sent.encode()).hexdigest()[:12] == digest


def refuse_schemas(request, status=400):
    if "response_format" in request:
        return error(status, "This response_format type is unavailable now")
    return completion(f"```json\n{EDGE}\n```")


@pytest.mark.parametrize("status", [400, 404, 422, 500])
def test_a_service_that_refuses_schemas_is_asked_in_words_and_that_is_recorded(server, status):
    server.respond = lambda request: refuse_schemas(request, status)
    with opened(server) as provider:
        provider.ask_graph(PROBLEM)
        first = len(server.requests)
        provider.ask_graph(PROBLEM, sample=1)
    assert len(server.requests) == first + 1
    assert json.loads(MANIFEST.read_text())["recordings"][0]["schemas_refused"]
    with opened(None) as provider:
        assert provider.ask_graph(PROBLEM) == [("P", "Q")]
        assert provider.source.provenance()["without_schema"] == 1


def test_a_methods_own_schema_is_never_dropped(server):
    server.respond = refuse_schemas
    with pytest.raises(ServiceError), opened(server) as provider:
        provider.ask("Edges?", str, response_format={"type": "json_object"})


def test_one_refused_schema_does_not_end_the_others(server):
    server.respond = lambda r: (
        refuse_schemas(r) if "odd" in str(r["messages"]) else completion(EDGE)
    )
    with opened(server) as provider:
        for request in ("One.", "An odd one.", "Two."):
            provider.ask_graph(PROBLEM, request)
        assert provider.source.provenance()["without_schema"] == 1


def test_a_further_edition_shares_the_settings_and_the_bank_and_changes_no_file(server, cli):
    MANIFEST.parent.mkdir(parents=True)
    first = {"format": 2, "edition": 2, "model": MODEL, "served_model": "real", "recordings": []}
    MANIFEST.write_text(json.dumps(first | {"overrides": {"temperature": 0.2}}))
    cells = ["--benchmarks", "asia", "--methods", "got-cd,pair-odds", "--base-url", server.url]
    assert f"{MODEL}.edition3" in cli("record", "--model", MODEL, *cells).err
    before, bought = files_in(MANIFEST.parent), len(server.requests)

    records = cli("record", "--model", f"{MODEL}.edition3", *cells, "--json").json
    new = server.requests[bought:]
    assert [(r["model"], r["temperature"], "response_format" in r) for r in new] == [
        ("real", 0.2, True)
    ] * 5
    assert {r["method"]: r["model"] for r in records} == {
        "got-cd": f"{MODEL}.edition3",
        "pair-odds": MODEL,
    }
    assert files_in(MANIFEST.parent) == before
    assert len(runs.load_results("harness-results").records) == 3
    with runs.open_model(f"{MODEL}.edition3", LiveSettings(base_url=server.url)) as provider:
        assert provider.edition.number == 3


def test_either_name_reads_a_bank_that_the_other_bought(server):

    live = LiveSettings(base_url=server.url)
    for name, pair in ((f"{MODEL}.edition2", ("P", "Q")), (MODEL, ("Q", "R"))):
        with ModelStore(name, "cassettes", live=live) as store, store.provider("b", "c") as model:
            pair_odds(PROBLEM, model, [("P", "Q"), pair])
    with ModelStore(f"{MODEL}.edition2", "cassettes").provider("b", "c") as model:
        pair_odds(PROBLEM, model, [("Q", "R")])
    assert len(server.requests) == 2


@pytest.mark.parametrize("way", [1, -1])
def test_naming_the_edition_that_a_recording_has_buys_nothing_again(server, way):
    server.respond = lambda request: completion(EDGE)
    for name in (MODEL, f"{MODEL}.edition3")[::way]:
        with opened(server, model=name) as provider:
            provider.ask_graph(PROBLEM)
    assert len(server.requests) == 1


def test_a_further_edition_buys_a_missing_bank_in_its_turn_and_lends_it_back(server, cli):
    start_in_first_edition()
    before, cells = files_in(MANIFEST.parent), ["--benchmarks", "asia", "--suite", "bank,ablations"]
    record = ["record", "--model", f"{MODEL}.edition3", "--base-url", server.url, *cells]
    stopped = cli(*record, "--max-tokens", 300, "--max-calls", 57)
    assert sum("logprobs" in request for request in server.requests[:56]) == 56
    assert "bank. Still to do: ablations" in stopped.err and "goes on with" not in stopped.err
    assert files_in(MANIFEST.parent) == before
    replay = ["replay", "--benchmarks", "asia", "--suite", "bank", "--against", "harness-results"]
    for name in (MODEL, f"{MODEL}.edition3"):
        assert cli(*replay, "--model", name, "--out", "again").status == 0


def test_every_name_of_a_model_keeps_the_settings_of_its_first_recording(server, cli):
    cells = ["--benchmarks", "asia", "--base-url", server.url, "--methods"]
    first = ["record", "--option", "top_p=0.5", *cells, "got-cd"]
    assert cli(*first, "--model", "real.edition3", "--as", "mine").status == 2
    assert cli(*first, "--model", "real", "--as", "mine.edition3").status == 0
    for name, method in (("mine.edition3", "pair-odds"), ("mine", "llm-bfs")):
        assert cli("record", "--model", name, *cells, method).status == 0
    assert {(each["model"], each["top_p"]) for each in server.requests} == {("real", 0.5)}
    assert (
        cli("compare", "pair-odds@mine.edition3", "got-cd", "--results", "harness-results").status
        == 0
    )
