"""One call and its stored outcome."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from harness.chat.call import Json, Reply
from harness.chat.identity import Identity, digest
from harness.chat.responses import (
    Completion,
    Flaw,
    completion_in,
    flaw_in,
    reply_in,
)
from harness.editions import Edition
from harness.errors import CellFailed
from harness.sentences import Sentence

__all__ = ["Identity", "Interaction", "is_filtered", "replies_sha256", "wants_higher_limit"]

_FILTERED = re.compile(
    r"content_filter|content_policy_violation|ResponsibleAIPolicyViolation"
    r'|"invalid_prompt"|"flagged_input"|requires moderation|data_inspection_failed'
    r"|Content Exists Risk|ContentPolicyViolation|content filtering policy"
    r"|violates usage guidelines|potentially unsafe or sensitive content"
)
_WANTS_HIGHER_LIMIT = re.compile(r"finish the message because max_tokens|with higher max_tokens")


@dataclass(frozen=True)
class Interaction:
    identity: Identity
    uri: str
    sent: str
    """The request's body, as it was really sent."""
    status: int
    body: str
    edition: Edition | None = None
    """None in a bank, which no edition governs."""

    @cached_property
    def sha256(self) -> str:
        parts: list[object] = [self.identity.key, self.sent, self.status, self.body]
        if self.edition is None or self.edition.describes_its_recording:
            parts.append(self.edition and self.edition.number)
        return digest(parts)

    @property
    def answer_sha256(self) -> str:
        """Covers what was said, and not the id or time that a server gives each response."""
        return digest(self.completion and self.completion["choices"][0])

    @cached_property
    def completion(self) -> Completion | None:
        return completion_in(self.body) if self.status == 200 else None

    @property
    def snapshot(self) -> str | None:
        """The model that the server says replied."""
        return str(self.completion.get("model") or "") or None if self.completion else None

    @cached_property
    def sampling(self) -> dict[str, Json]:
        """The settings that were really sent."""
        sent = json.loads(self.sent)
        return {name: sent[name] for name in sorted(sent) if name not in ("model", "messages")}

    @property
    def temperature(self) -> float | None:
        """As it was really sent."""
        sent = self.sampling.get("temperature")
        return sent if isinstance(sent, int | float) else None

    @property
    def lacks_its_schema(self) -> bool:
        return self.identity.describes_its_schema and "response_format" not in self.sampling

    @cached_property
    def flaw(self) -> Flaw | None:
        if self.completion is None:
            return Flaw.NO_ROOM if wants_higher_limit(self.body) else None
        return flaw_in(self.completion, self.identity)

    @property
    def cut_off(self) -> bool:
        return self.reply().cut_off if self.completion else self.flaw is Flaw.NO_ROOM

    def reply(self) -> Reply:
        if self.completion is not None:
            read = self.edition.reply_in if self.edition else reply_in
            return read(self.completion, self.identity)
        if is_filtered(self.body):
            return Reply("", refused=True)
        if wants_higher_limit(self.body):
            return Reply("", cut_off=True)
        raise CellFailed(Sentence("prompt-too-long"))


def replies_sha256(interactions: Iterable[Interaction]) -> str:
    """A record's checksum of the replies behind it, whatever their order."""
    answers = {each.identity.key: each.answer_sha256 for each in interactions}
    content = "".join(key + answers[key] for key in sorted(answers))
    return hashlib.sha256(content.encode()).hexdigest()


def is_filtered(body: str) -> bool:
    """Whether an error says that a content filter refused the prompt."""
    return bool(_FILTERED.search(body))


def wants_higher_limit(body: str) -> bool:
    """Whether an error says that the model spent its token limit on thinking."""
    return bool(_WANTS_HIGHER_LIMIT.search(body))
