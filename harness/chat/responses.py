"""How a chat completion becomes a `Reply`.

A method's next prompt may quote a reply, so a change here that alters a stored reply's text or
its being cut off needs a new edition.
"""

import json
import re
from collections.abc import Mapping
from copy import deepcopy
from enum import Enum, auto
from itertools import accumulate, dropwhile
from typing import Any, TypeAlias

from harness.chat.call import Reply, ToolCall, text_of
from harness.chat.identity import Identity

Completion: TypeAlias = Mapping[str, Any]
"""A server's JSON, of which only `choices[0]["message"]` is known to be a mapping."""

INTERRUPTED = ("insufficient_system_resource", "abort", "aborted", "network_error")
"""Finish reasons for a reply that the server, and no limit, broke off."""
_CUT_OFF = ("length", "model_length", "max_tokens", "model_context_window_exceeded", *INTERRUPTED)
_FILTERED = ("content_filter", "refusal", "sensitive", "safety")

_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_MARKS = {
    f"<{_TAG}>": f"</{_TAG}>",
    r"\[THINK\]": r"\[/THINK\]",
    "◁think▷": "◁/think▷",
    r"<\|begin_of_thought\|>": r"<\|end_of_thought\|>",
    r"<\|START_THINKING\|>": r"<\|END_THINKING\|>",
    r"<\|channel\|>analysis": r"<\|channel\|>final<\|message\|>",
}
_OPENS, _CLOSES = "|".join(_MARKS), "|".join(_MARKS.values())
_THOUGHT = re.compile(rf"(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", re.DOTALL | re.IGNORECASE)
# A chat template may open the block itself, so that the reply only closes it.
_UP_TO_LAST_CLOSE = re.compile(rf"\A.*(?:{_CLOSES})", re.DOTALL | re.IGNORECASE)
# Tokenisers give a word one token or more. The margins allow for a server's rough count.
_FEWEST_TOKENS_A_WORD, _FEWEST_WORDS_LOST = 0.9, 30
_SMALLEST_CONTEXT = 256


class Flaw(Enum):
    """Why a reply is of less use than its status suggests."""

    NO_ROOM = auto()
    """The token limit was spent before any answer began."""
    ONLY_THINKING = auto()
    PROMPT_CUT = auto()
    NO_LOGPROBS = auto()
    """They were asked for, and the service refused them or left them out."""


def completion_in(body: str) -> Completion | None:
    """The body as a chat completion, or None if it is anything else."""
    try:
        value = json.loads(body)
        choice = value["choices"][0]
        # OpenRouter reports a provider's failure inside a completion.
        failed = value.get("error") or choice.get("error") or choice.get("finish_reason") == "error"
        if finish_reason(value) in (*_FILTERED, *_CUT_OFF):  # Gemini then sends no message.
            choice["message"] = choice.get("message") or {}
        return value if isinstance(choice["message"], dict) and not failed else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def reply_in(completion: Completion, asked: Identity) -> Reply:
    choice = completion["choices"][0]
    text = _UP_TO_LAST_CLOSE.sub("", _THOUGHT.sub("", text_of(choice["message"])))
    logprobs = _logprobs(choice) if text else []
    read, written = billed_tokens(completion)
    is_the_token_asked_for = asked.max_tokens == 1 and bool(text)
    return Reply(
        text,
        cut_off=finish_reason(completion) in _CUT_OFF and not is_the_token_asked_for,
        refused=is_refusal(choice) or finish_reason(completion) in _FILTERED,
        prompt_tokens=read,
        completion_tokens=written,
        logprobs=logprobs,
        tool_calls=_tool_calls(choice["message"]),
        prompt_cut=_is_too_few(read, asked.prompt),
    )


def flaw_in(completion: Completion, asked: Identity) -> Flaw | None:
    reply, message = reply_in(completion, asked), completion["choices"][0]["message"]
    if not (reply.text.strip() or reply.tool_calls or reply.logprobs or reply.refused):
        if reply.cut_off:
            return Flaw.NO_ROOM
        content = message.get("content")
        thought = content.strip() if isinstance(content, str) else content
        if thought or message.get("reasoning_content") or message.get("reasoning"):
            return Flaw.ONLY_THINKING
    if reply.prompt_cut:
        return Flaw.PROMPT_CUT
    lacks_chances = asked.options.get("logprobs") and reply.text.strip() and not reply.logprobs
    return Flaw.NO_LOGPROBS if lacks_chances else None


def finish_reason(completion: Completion) -> str:
    """Without the detail in Gemini's `content_filter: PROHIBITED_CONTENT`."""
    return str(completion["choices"][0].get("finish_reason")).lower().partition(":")[0]


def billed_tokens(completion: Completion) -> tuple[int, int]:
    """Those read and those written. Gemini and xAI count thinking only in the total."""
    read = stated_tokens(completion, "prompt_tokens")
    beyond = stated_tokens(completion, "total_tokens") - read
    return read, max(stated_tokens(completion, "completion_tokens"), beyond)


def _is_too_few(tokens: int, prompt: str) -> bool:
    # A count below any model's context is more likely a placeholder, so it must be further off.
    share = _FEWEST_TOKENS_A_WORD if tokens >= _SMALLEST_CONTEXT else 0.2
    words = len(prompt.split())
    return 0 < tokens < min(share * words, words - _FEWEST_WORDS_LOST)


def is_refusal(choice: Completion) -> bool:
    return bool(choice["message"].get("refusal")) or choice.get("finish_reason") == "content_filter"


def stated_tokens(completion: Completion, name: str) -> int:
    usage = completion.get("usage")
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if type(value) is int and value >= 0 else 0


def _logprobs(choice: Completion) -> list[dict[str, float]]:
    try:
        entries = choice["logprobs"].get("content") or _from_older_shape(choice["logprobs"])
        tokens = [entry["token"] for entry in entries]
        found: list[dict[str, float]] = [{} for _ in entries]
        for entry, chances in zip(entries, found, strict=True):
            for each in (entry, *(entry.get("top_logprobs") or ())):
                if each["logprob"] is not None:  # JSON has no minus infinity
                    chances.setdefault(each["token"], float(each["logprob"]))
        thought = _UP_TO_LAST_CLOSE.match("".join(tokens))
    except (LookupError, TypeError, ValueError, AttributeError):
        return []
    if not thought:
        return found
    # Some servers list the tokens of the thinking too.
    placed = zip(accumulate(map(len, tokens)), tokens, found, strict=True)
    answer = dropwhile(lambda each: each[0] <= thought.end() or not each[1].strip(), placed)
    return [chances for _, _, chances in answer]


def _from_older_shape(logprobs: Completion) -> list[Completion]:
    """Parallel lists, as the completions endpoint gave them and some chat servers still do."""
    tokens = logprobs["tokens"]
    own = logprobs.get("token_logprobs") or [None] * len(tokens)
    rivals = logprobs.get("top_logprobs") or [None] * len(tokens)
    return [
        {
            "token": token,
            "logprob": (top or {}).get(token, log),
            "top_logprobs": [{"token": t, "logprob": value} for t, value in (top or {}).items()],
        }
        for token, log, top in zip(tokens, own, rivals, strict=True)
    ]


def _tool_calls(message: Completion) -> list[ToolCall]:
    """With all their fields, as Gemini wants its own back in the next turn."""
    listed = message.get("tool_calls")
    calls: list[ToolCall] = deepcopy(listed) if isinstance(listed, list) else []
    return [each for each in calls if isinstance(each, dict) and "function" in each]
