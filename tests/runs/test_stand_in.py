import json
import math

from harness import Graph, method, runs
from harness.runs.replies.stand_in import StandIn

TRUTH = Graph("abc", [("a", "b"), ("b", "c")])
QUESTION = [{"role": "user", "content": "Which?"}]


def stand_in():
    return StandIn(TRUTH, "simulated-expert[accuracy=1,noise=0]")


def test_a_schema_with_references_is_filled_with_the_believed_edges():
    pair = {"type": "array", "items": {"type": "string"}}
    edge = {"properties": {"pair": pair, "sure": {"type": ["boolean", "null"]}}}
    schema = {"$defs": {"Edge": edge}, "type": "array", "items": {"$ref": "#/$defs/Edge"}}
    form = {"type": "json_schema", "json_schema": {"name": "edges", "schema": schema}}
    found = json.loads(stand_in().chat(QUESTION, response_format=form).text)
    assert [each["pair"] for each in found] == [["a", "b"], ["b", "c"]]
    assert all(isinstance(each["sure"], bool) for each in found)


def test_a_tool_is_called_once_and_its_result_is_answered_in_words():
    parameters = {"type": "object", "properties": {"cause": {"type": "string"}}}
    tools = [{"type": "function", "function": {"name": "look", "parameters": parameters}}]
    reply = stand_in().chat(QUESTION, tools=tools)
    assert reply.tool_calls[0]["function"] == {"name": "look", "arguments": '{"cause": "a"}'}
    result = {"role": "tool", "tool_call_id": "simulated", "content": "0.4"}
    assert "a -> b" in stand_in().chat([*QUESTION, reply.message, result], tools=tools).text


def test_one_token_comes_with_its_rivals():
    reply = stand_in().chat(QUESTION, max_tokens=1, logprobs=True)
    [tokens] = reply.logprobs
    assert reply.text == max(tokens, key=tokens.get)
    assert {"Yes", "No"} <= set(tokens) and sum(map(math.exp, tokens.values())) <= 1


def test_an_estimate_says_when_a_method_read_no_reply():
    @method("picky", uses_model=True)
    def picky(problem, provider):
        for root in provider.ask("Roots?", lambda reply: None) or []:
            provider.ask(f"Effects of {root}?", str)
        return Graph(problem.variables)

    selection = runs.Selection(benchmarks="asia", methods=[picky, "got-cd"])
    estimate = runs.estimate(selection, model="any")
    [warning] = estimate.warnings
    assert warning.startswith("picky could read none of the simulated replies")
    assert warning in str(estimate)
