"""One call and its stored outcome."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from harness.errors import CellFailed
from harness.llm.provider import Call, Reply

Messages = tuple[tuple[str, str], ...]

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy_violation|ResponsibleAIPolicyViolation")


@dataclass(frozen=True)
class Identity:
    """What was asked. Changing these fields, or how they are hashed, voids every cassette."""

    model: str
    messages: Messages
    temperature: float | None
    max_tokens: int
    repeat: int
    sample: int
    attempt: int

    @cached_property
    def key(self) -> str:
        return _digest(asdict(self))

    @property
    def prompt(self) -> str:
        return "\n\n".join(content for _, content in self.messages)

    @property
    def settings(self) -> dict[str, Any]:
        """Every field but the messages."""
        return {name: value for name, value in asdict(self).items() if name != "messages"}


@dataclass(frozen=True)
class Interaction:
    identity: Identity
    uri: str
    sent: str
    """The request's body, as it was really sent."""
    status: int
    body: str

    @cached_property
    def sha256(self) -> str:
        return _digest([self.identity.key, self.sent, self.status, self.body])

    @property
    def answer_sha256(self) -> str:
        """Covers what was said, and not the id or time that a server gives each response."""
        return _digest(self.completion and self.completion["choices"][0])

    @cached_property
    def completion(self) -> dict[str, Any] | None:
        return completion_in(self.body) if self.status == 200 else None

    @property
    def snapshot(self) -> str | None:
        """The model that the server says replied."""
        return str(self.completion.get("model") or "") or None if self.completion else None

    @cached_property
    def sampling(self) -> dict[str, Any]:
        """The settings that were really sent."""
        sent = json.loads(self.sent)
        return {name: sent[name] for name in sorted(sent) if name not in ("model", "messages")}

    def reply(self) -> Reply:
        if self.completion is None:
            if is_filtered(self.body):
                return Reply("", refused=True)
            raise CellFailed(
                "A prompt is too long for the model's context; serve the model with a longer "
                "one, run `harness prune --refusals --delete`, and record again."
            )
        choice = self.completion["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(str(part.get("text", "")) for part in content if type(part) is dict)
        usage = self.completion.get("usage")
        return Reply(
            _THINKING.sub("", str(content)),
            cut_off=choice.get("finish_reason") == "length",
            refused=bool(choice["message"].get("refusal"))
            or choice.get("finish_reason") == "content_filter",
            prompt_tokens=_count(usage, "prompt_tokens"),
            completion_tokens=_count(usage, "completion_tokens"),
        )


def completion_in(body: str) -> dict[str, Any] | None:
    """The body as a chat completion, or None if it is anything else."""
    try:
        value = json.loads(body)
        choice = value["choices"][0]
        # OpenRouter reports a provider's failure inside a completion.
        failed = value.get("error") or choice.get("error") or choice.get("finish_reason") == "error"
        if choice.get("finish_reason") == "content_filter":
            choice["message"] = choice.get("message") or {}
        return value if isinstance(choice["message"], dict) and not failed else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def is_filtered(body: str) -> bool:
    """Whether an error says that a content filter refused the prompt."""
    return bool(_FILTERED.search(body))


def _count(usage: Any, name: str) -> int:
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if type(value) is int and value >= 0 else 0


def _digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def identify(model: str, overrides: Mapping[str, Any], call: Call, repeat: int) -> Identity:
    """`overrides` are the settings that a recording put in place of those that methods ask for."""
    system = (("system", call.system),) if call.system else ()
    temperature = overrides.get("temperature", call.temperature)
    return Identity(
        model,
        (*system, ("user", call.prompt)),
        None if temperature == "none" else float(temperature),
        overrides.get("max_tokens", call.max_tokens),
        repeat,
        call.sample,
        call.attempt,
    )
