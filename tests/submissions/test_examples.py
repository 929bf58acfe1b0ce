"""Each example passes `check`, `submit` and `verify`, against a server that knows Asia's graph."""

import json
import math

import pytest

from harness import submissions
from harness.data import load_benchmark
from tests.server import MODEL, completion
from tests.support import ROOT

EDGES = load_benchmark("asia").graph.edges


def drafts_then_corrects(request):
    roles = [message["role"] for message in request["messages"]]
    edges = EDGES if roles == ["system", "user", "assistant", "user"] else [("xray", "asia")]
    return completion("<answer>\n" + "\n".join(map(" -> ".join, edges)) + "\n</answer>")


def says_no_but_doubts_it_for_true_edges(request):
    assert (request["logprobs"], request["top_logprobs"]) == (True, 5)
    question = request["messages"][-1]["content"]
    yes = 0.4 if any(f"Does {a} cause {b}?" in question for a, b in EDGES) else 0.1
    top = [
        {"token": "No", "logprob": math.log(1 - yes)},
        {"token": "Yes", "logprob": math.log(yes)},
    ]
    response = completion("No", finish="length")
    response[1]["choices"][0]["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
    return response


def fills_in_the_schema(request):
    assert "smoke" in json.dumps(request["response_format"]["json_schema"]["schema"])
    return completion(json.dumps({"edges": [{"cause": a, "effect": b} for a, b in EDGES]}))


@pytest.mark.parametrize(
    ("name", "respond", "fewest_edges"),
    [
        ("second-thoughts", drafts_then_corrects, 8),
        ("likelier-direction", says_no_but_doubts_it_for_true_edges, 2),
        ("edges-as-json", fills_in_the_schema, 8),
    ],
)
def test_an_example_is_checked_submitted_and_verified(
    name, respond, fewest_edges, asia_only, server, cli
):
    path, server.respond = ROOT / "examples" / f"{name.replace('-', '_')}.py", respond
    checks = cli("check", path, "--json").json
    assert [each["faults"] + each["warnings"] for each in checks] == [[]] * 7
    done = cli("submit", path, "--model", MODEL, "--base-url", server.url, "--json")
    assert done.status == 0, done.err
    [record] = done.json
    assert record["status"] == "ok"
    assert set(map(tuple, record["edges"])) <= set(EDGES)
    assert len(record["edges"]) >= fewest_edges
    bought = len(server.requests)
    assert submissions.verify([name]) == []
    assert len(server.requests) == bought == record["usage"]["calls"]


def test_the_example_of_the_three_asks_reads_every_reply(cli):
    checks = cli("check", ROOT / "examples" / "three_asks.py", "--json").json
    assert [each["faults"] + each["warnings"] for each in checks] == [[]] * 7
