"""Conversations and request fields."""

import pickle

import numpy as np
import pytest

from harness.llm import Call, Provider, Reply
from tests.llm.asking import opened
from tests.server import completion
from tests.support import Scripted

SYSTEM = {"role": "system", "content": "Be brief."}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def test_one_question_is_the_same_call_however_it_is_made():
    assert Call.of([SYSTEM, user("a")], temperature=0, max_completion_tokens=5) == Call(
        "a", "Be brief.", 0, 5
    )


def test_a_provider_that_reads_only_the_prompt_sees_the_whole_conversation():
    provider = Scripted("fine")
    provider.chat([SYSTEM, user("a"), assistant("b"), user("c")])
    [call] = provider.calls
    assert (call.system, call.prompt) == ("Be brief.", "User: a\n\nAssistant: b\n\nUser: c")


def test_a_call_keeps_its_own_plain_copy_across_processes():
    messages = [user("a"), assistant("b"), user("c")]
    call = Call.of(messages, seed=np.int64(3), max_tokens=9)
    messages[0]["content"] = "changed"
    copy = pickle.loads(pickle.dumps(call))
    assert (copy.messages[0], type(copy.options["seed"])) == (user("a"), int)
    assert (copy.states_max_tokens, copy.states_temperature) == (True, False)


@pytest.mark.parametrize(
    ("messages", "options", "cause"),
    [
        ("hello", {}, "messages must be a list"),
        ([], {}, "messages must be a list"),
        ([{"role": "user", "text": "a"}], {}, "messages must be a list"),
        ([user("a")], {"n": 3}, "another `sample`"),
        ([user("a")], {"stream": True}, "stored whole"),
        ([user("a")], {"response_format": dict}, "only JSON values"),
    ],
)
def test_a_malformed_call_fails_where_it_is_made(messages, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Scripted("fine").chat(messages, **options)


def test_chats_are_counted_and_not_asked_again():
    cut = Reply("A", cut_off=True, completion_tokens=2, logprobs=[{"A": -0.1}])
    provider = Scripted("fine", "", Reply("no", refused=True), cut)
    provider.chat_all([[user(text)] for text in "abcd"])
    provider.chat([user("e")], max_tokens=2, logprobs=True)
    usage = provider.usage
    assert (usage.calls, usage.failed_replies, usage.completion_tokens) == (5, 3, 4)
    assert provider.usable_replies == 3


def test_a_conversation_keeps_only_the_attempt_that_counted():
    provider, messages = Scripted("1", "unsure", "2", ""), [SYSTEM]

    def ask(prompt):
        return provider.ask_next(
            messages, prompt, lambda text: int(text) if text.isdigit() else None, second_prompt="!"
        )

    assert [ask("a"), ask("b"), ask("c")] == [1, 2, None]
    assert messages[:5] == [SYSTEM, user("a"), assistant("1"), user("!"), assistant("2")]
    assert messages[5:] == [user("!"), assistant("(no reply)")]
    assert (provider.calls[2].attempt, provider.calls[2].messages) == (1, messages[:4])
    assert provider.usage.failed_replies == 1


def test_a_round_of_tool_use_is_recorded_and_replayed(server):
    tools = [{"type": "function", "function": {"name": "correlate"}}]
    wanted = {"id": "1", "type": "function", "function": {"name": "correlate", "arguments": "{}"}}
    server.script(completion(None, "tool_calls", tool_calls=[wanted]), completion("A"))

    def converse(provider, call_id="1"):
        first = provider.chat([user("a")], tools=tools)
        result = {"role": "tool", "tool_call_id": call_id, "content": "0.5"}
        return first.tool_calls, provider.chat([user("a"), first.message, result], tools=tools).text

    for each in (server, None):
        with opened(each) as provider:
            assert converse(provider) == ([wanted], "A")
    assert converse(Provider(pickle.loads(pickle.dumps(provider.source.portable())))) == (
        [wanted],
        "A",
    )
    assert provider.usage.failed_replies == 0
    assert server.requests[1]["messages"][1]["tool_calls"] == [wanted]
    with opened(server) as provider:
        converse(provider, call_id="2")
    assert len(server.requests) == 3


def test_independent_chats_are_in_flight_together(server):
    server.latency = 0.1
    with opened(server, concurrency=4) as provider:
        provider.chat_all([[user(text)] for text in "abcd"], seed=1)
    assert server.most_in_flight > 1
