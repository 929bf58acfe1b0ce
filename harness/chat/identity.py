"""A call as it is sent and stored, and the key that finds its reply."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cached_property

from harness.chat.call import DESCRIBED_SCHEMA, TEMPERATURE, Call, Json, Message, text_of

Messages = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Identity:
    """What was asked.

    A field that has a default joins the key only when it is set, so a new one voids no cassette.
    Any other change to the fields, or to how they are hashed, voids them all.
    """

    model: str
    """As the server names it."""
    messages: Messages
    """The role and the text of each."""
    temperature: float | None
    max_tokens: int
    repeat: int
    sample: int
    attempt: int
    options: Mapping[str, Json] = field(default_factory=dict, hash=False)
    whole_messages: Sequence[Message] = field(default=(), hash=False)
    """Set only if a message holds more than a role and a text, such as a tool call."""
    bank: bool = False

    @cached_property
    def key(self) -> str:
        return digest(self._set_fields())

    @property
    def prompt(self) -> str:
        return "\n\n".join(content for _, content in self.messages)

    @property
    def settings(self) -> dict[str, Json]:
        """Every field that is set, but the messages."""
        names = (name for name in self._set_fields() if name not in ("messages", "whole_messages"))
        return {name: getattr(self, name) for name in names}

    @property
    def sent_messages(self) -> list[Message]:
        plain = [{"role": role, "content": text} for role, text in self.messages]
        return list(self.whole_messages or plain)

    @property
    def describes_its_schema(self) -> bool:
        form = self.options.get("response_format")
        schema = form.get("json_schema") if isinstance(form, Mapping) else None
        return isinstance(schema, Mapping) and schema.get("name") == DESCRIBED_SCHEMA

    def call(self) -> Call:
        """The call that a stand-in for the model would be asked."""
        return replace(
            Call.of(self.sent_messages, sample=self.sample),
            temperature=TEMPERATURE if self.temperature is None else self.temperature,
            max_tokens=self.max_tokens,
            attempt=self.attempt,
            options=self.options,
            bank=self.bank,
        )

    def _set_fields(self) -> dict[str, Json]:
        found = {}
        for each in fields(self):
            value = getattr(self, each.name)
            default = each.default if each.default_factory is MISSING else each.default_factory()
            if default is MISSING:
                found[each.name] = value
            elif value != default:
                found[each.name] = _canonical(value)
        return found


def split_messages(messages: Sequence[Message]) -> tuple[Messages, Sequence[Message]]:
    """An identity's `messages` and `whole_messages`."""
    pairs = tuple((str(each["role"]), text_of(each)) for each in messages)
    plain = [{"role": role, "content": text} for role, text in pairs]
    return pairs, () if plain == list(messages) else tuple(messages)


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _canonical(value: Json, name: str = "") -> Json:
    if isinstance(value, Mapping):
        pairs = [(key, _canonical(each, key)) for key, each in value.items()]
        # A model fills in a schema's properties in their order, so that order is part of the call.
        return pairs if name == "properties" else dict(pairs)
    if isinstance(value, list | tuple):
        return [_canonical(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
