"""How a response becomes a reply."""

import pytest

from harness.llm import Call, Reply
from tests.llm.asking import ask, opened, start_in_first_edition
from tests.server import completion, error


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


def reply_to(server, response, call=None):
    server.script(response)
    ask(server, call or Call("hello"))
    return ask(None, call or Call("hello"))[0]


PARTS = [{"type": "thinking", "text": "A -> B"}, {"type": "text", "text": "C -> D"}]


@pytest.mark.parametrize(
    "content",
    [
        "[THINK]A -> B[/THINK]C -> D",
        "<thought>A -> B</thought>C -> D",
        "<reasoning>A -> B</reasoning>C -> D",
        "<|START_THINKING|>A -> B<|END_THINKING|>C -> D",
        "<seed:think>A -> B</seed:think>C -> D",
        "<|channel|>analysis<|message|>A -> B<|end|><|channel|>final<|message|>C -> D",
        "C -> <think>A -> B</think>D",
        "<think>I end with </think>, so A -> B</think>C -> D",
        PARTS,
    ],
)
def test_thinking_is_never_the_answer(server, content):
    assert reply_to(server, completion(content)).text == "C -> D"


@pytest.mark.parametrize(
    ("response", "call", "then", "now"),
    [
        (completion("[THINK]A[/THINK]B"), Call("a"), ("[THINK]A[/THINK]B", False), ("B", False)),
        (completion("A -> B", "model_length"), Call("a"), ("A -> B", False), ("A -> B", True)),
        (completion("A", "length"), Call("a", max_tokens=1), ("A", True), ("A", False)),
    ],
)
def test_a_first_edition_recording_is_read_as_it_always_was(server, response, call, then, now):
    server.respond = lambda request: response
    start_in_first_edition("old")
    replies = [ask(each, call, root=root)[0] for root in ("old", "new") for each in (server, None)]
    assert [(each.text, each.cut_off) for each in replies] == [then, then, now, now]


def test_one_token_is_a_whole_answer(server):
    server.script(completion("B", "length"))
    with opened(server) as provider:
        assert provider.ask("A or B?", str, max_tokens=1) == "B"
    assert (provider.usage.calls, provider.usage.failed_replies) == (1, 0)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (completion(None, reasoning_content="A -> B"), "only thinking"),
        (completion("", reasoning="A -> B"), "only thinking"),
        (completion("<think>A -> B</think>"), "only thinking"),
        (completion("", "length", reasoning_content="Hmm"), "limit of 2,048 tokens"),
        (error(400, "Could not finish the message because max_tokens ..."), "larger `max_tokens`"),
    ],
)
def test_a_reply_without_an_answer_has_its_cause_named(server, response, cause):
    server.respond, told = lambda request: response, []
    for each in (server, None):
        with opened(each, notify=told.append) as provider:
            assert provider.ask("hello", str) is None
            assert cause in provider.source.cautions()[0]
    assert [cause in notice for notice in told] == [True]


@pytest.mark.parametrize(
    ("words", "read", "cut"),
    [(5000, 2048, True), (5000, 4096, True), (5000, 6500, False), (400, 20, True), (400, 0, False)],
)
def test_a_truncated_prompt_degrades_its_reply(server, words, read, cut):
    server.script(completion("fine", usage={"prompt_tokens": read, "completion_tokens": 1}))
    with opened(server) as provider:
        assert provider.ask("word " * words, str) == "fine"
    assert provider.usage.failed_replies == cut
    assert ["truncated the prompt" in each for each in provider.source.cautions()] == [True] * cut


def test_log_probabilities_are_those_of_the_answer(server):
    tokens = [
        {"<think>": 0},
        {"No": -1},
        {"</": 0},
        {"think>": 0},
        {"\n": 0},
        {"Yes": -0.1, "No": -2},
    ]
    reply = reply_to(server, completion("<think>No</think>\nYes", logprobs=tokens))
    assert reply.logprobs == [{"Yes": -0.1, "No": -2}]


@pytest.mark.parametrize(
    "response",
    [
        error(400, "Invalid prompt: your prompt was flagged", code="invalid_prompt"),
        error(403, "m requires moderation on X.", metadata={"flagged_input": "a spending limit"}),
    ],
)
def test_a_moderated_prompt_is_a_stored_refusal(server, response):
    assert reply_to(server, response) == Reply("", refused=True)
    assert ask(server)[0].refused
    assert len(server.requests) == 1
