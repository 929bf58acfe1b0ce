import json
import math

import pytest

from harness import Graph
from harness.data import load_benchmark
from harness.methods import load_method
from tests.support import simulated

TRUTH = Graph(["Rain", "Mud", "Slips"], [("Rain", "Mud"), ("Mud", "Slips")])
TEXT = {"type": "string"}


def said(*turns, **options):
    expert = simulated(TRUTH, "accuracy=1,noise=0")
    messages = [{"role": "user", "content": t} if isinstance(t, str) else t for t in turns]
    return expert.chat(messages, **options)


def as_json(question, schema):
    form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    return json.loads(said(question, response_format=form).text)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Does Rain directly cause Mud? Answer Yes or No.", "Yes"),
        ("Is 'Rain' caused by 'Mud'?", "No"),
        ("Which holds? (A) Slips -> Mud (B) Mud -> Slips", "B"),
        ("Pick one.\nA) Rain causes Slips\nB) Slips causes Rain\nC) Both\nD) No direct link", "D"),
        ("What does Mud cause? Reply in <Answer> tags.", "<Answer>Slips</Answer>"),
        ("List the direct causes of Mud.", "Rain"),
        ("Which variables have no cause?", "Rain"),
    ],
)
def test_a_question_in_a_users_own_words_is_answered(question, answer):
    assert said(question).text == answer


def test_a_conversation_is_answered_at_its_last_question():
    earlier = ["What does Rain cause?", {"role": "assistant", "content": "Mud"}]
    assert said(*earlier, "What does Mud cause?").text == "Slips"
    assert said(*earlier, "Think again.").text == "Mud"


def test_one_token_comes_with_its_rivals():
    [chances] = said("Does Mud cause Rain?", max_tokens=1, logprobs=True, top_logprobs=5).logprobs
    assert {token: round(math.exp(each), 2) for token, each in chances.items()} == {
        "No": 0.9,
        "Yes": 0.1,
    }
    assert len(said("Well?", max_tokens=1, logprobs=True).logprobs) == 1


def test_a_schema_is_filled_with_the_answer():
    fields = {"cause": TEXT, "effect": TEXT, "pair": {"type": "array", "items": TEXT}}
    schema = {
        "$defs": {"E": {"properties": fields}},
        "type": "array",
        "items": {"$ref": "#/$defs/E"},
    }
    found = as_json("Give the graph.", schema)
    assert {(each["cause"], each["effect"]) for each in found} == set(TRUTH.edges)
    assert {tuple(each["pair"]) for each in found} == set(TRUTH.edges)
    verdict = {"properties": {"answer": {"enum": ["yes", "no"]}, "direct": {"type": "boolean"}}}
    assert as_json("Does Slips cause Mud?", verdict) == {"answer": "no", "direct": False}


def test_a_tool_is_called_once_and_its_result_is_answered_in_words():
    parameters = {"type": "object", "properties": {"cause": TEXT}}
    tools = [{"type": "function", "function": {"name": "look", "parameters": parameters}}]
    reply = said("Does Rain cause Mud?", tools=tools)
    assert reply.tool_calls[0]["function"] == {"name": "look", "arguments": '{"cause": "Rain"}'}
    result = {"role": "tool", "tool_call_id": "simulated", "content": "0.4"}
    assert said("Does Rain cause Mud?", reply.message, result, tools=tools).text == "Yes"


@pytest.mark.parametrize("name", ["llm-pairwise", "llm-bfs", "got-cd", "got-cd-bfs"])
def test_the_expert_makes_the_same_slips_in_both_editions(name):
    benchmark = load_benchmark("asia")
    graphs = []
    for edition in (1, 2):
        expert = simulated(benchmark.graph, "noise=0.3", edition)
        graphs.append(load_method(name)(benchmark.problem(), expert))
    assert graphs[0] == graphs[1] != expert.source.belief
