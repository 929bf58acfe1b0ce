"""A recording's settings: all that turns a method's call into the request that is stored."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict

from harness.chat.call import Call, Json
from harness.chat.identity import Identity, split_messages
from harness.editions import NEWEST, Edition
from harness.llm.recording.model_names import base_name


class Overrides(TypedDict, total=False):
    """The settings that a recording chose with --temperature, --max-tokens and --option."""

    temperature: float | Literal["none"]
    max_tokens: int
    options: dict[str, Json]


@dataclass(frozen=True)
class RecordingSettings:
    name: str
    """What folders, records and replay call the model."""
    served_model: str
    """What requests call it. It differs from `name` under --as."""
    edition: Edition = NEWEST
    overrides: Overrides = field(default_factory=Overrides)
    later_limits: tuple[int, ...] = ()
    """Each other --max-tokens that a later command gave. The last is in force."""

    @property
    def stamp(self) -> dict[str, Json]:
        """What tells this recording from another of the same name. A later limit does not."""
        chosen: Mapping[str, Json] = self.overrides  # type: ignore[assignment]
        return {
            **({"model": self.served_model} if self.served_model != base_name(self.name) else {}),
            **chosen,
        }

    @property
    def limit(self) -> int | None:
        """The --max-tokens that is in force, if one is."""
        return self.later_limits[-1] if self.later_limits else self.overrides.get("max_tokens")

    def identities(self, call: Call, repeat: int) -> list[Identity]:
        """The call under each token limit that it may be recorded with, from the highest.

        That is the order to look in, as a higher one is only bought when a lower fell short.
        """
        first = identify(self.served_model, self.overrides, call, repeat, self.edition)
        limits = {first.max_tokens, self.overrides.get("max_tokens", 0), *self.later_limits}
        lowest = first.max_tokens if self.keeps_own_limit(call) else 1
        usable = sorted((limit for limit in limits if limit >= lowest), reverse=True)
        return [first if n == first.max_tokens else replace(first, max_tokens=n) for n in usable]

    def first_to_buy(self, call: Call, repeat: int) -> Identity:
        first = identify(self.served_model, self.overrides, call, repeat, self.edition)
        if self.limit is None or self.keeps_own_limit(call):
            return first
        return replace(first, max_tokens=self.limit)

    def keeps_own_limit(self, call: Call) -> bool:
        is_replaced = not self.edition.keeps_stated_settings and "max_tokens" in self.overrides
        return call.states_max_tokens and (call.bank or not is_replaced)


def identify(
    model: str, overrides: Overrides, call: Call, repeat: int, edition: Edition
) -> Identity:
    """`overrides` fill in what a method leaves unstated."""
    temperature = overrides.get("temperature", call.temperature)
    limit = overrides.get("max_tokens", call.max_tokens)
    if edition.keeps_stated_settings or call.bank:
        # `none` is for a server that refuses any temperature, a method's own included.
        if call.states_temperature and temperature != "none":
            temperature = call.temperature
        if call.states_max_tokens:
            limit = call.max_tokens
    messages, whole_messages = split_messages(call.messages)
    return Identity(
        model,
        messages,
        None if temperature == "none" else float(temperature),
        int(limit),
        0 if call.bank else repeat,
        call.sample,
        call.attempt,
        {**overrides.get("options", {}), **call.options},
        whole_messages,
        call.bank,
    )
