"""The source behind a running method's provider, and the meter on its line to the real one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from harness.editions import Edition
from harness.errors import CellFailed
from harness.llm.provider import Call, Provider, Reply, Usage
from harness.llm.source import Source
from harness.sentences import Sentence

CompleteAll = Callable[[Sequence[Call]], list[Reply]]


class Abandoned(BaseException):
    """Unwinds a method whose provider has failed. `except Exception` does not catch it."""


@dataclass(frozen=True)
class ModelEdition:
    """All that a method may know of the real source, which holds the cassettes and the key."""

    model: str
    edition: Edition

    @classmethod
    def of(cls, source: Source | Provider | None) -> ModelEdition | None:
        return None if source is None else cls(source.model, source.edition)


class Relay(Source):
    """Passes each call on. `send` gives None once the real source has failed."""

    def __init__(
        self, asked: ModelEdition, send: Callable[[list[Call]], list[Reply] | None]
    ) -> None:
        super().__init__(asked.model, asked.edition)
        self._send = send
        self.only_bank = False

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        if self.only_bank and not all(call.bank for call in calls):
            raise CellFailed(Sentence("outside-the-bank"))
        replies = self._send(list(calls))
        if replies is None:
            raise Abandoned
        return replies


@dataclass
class Meter:
    """Counts calls outside the method's process, where the method cannot alter the count."""

    source: CompleteAll | None
    usage: Usage = field(default_factory=Usage)
    error: Exception | None = None
    """What the provider raised. It is no fault of the method's, so it is raised again later."""

    def __call__(self, calls: Sequence[Call]) -> list[Reply] | None:
        if self.source is None or self.error:
            return None
        try:
            replies = self.source(calls)
        except Exception as error:
            self.error = error
            return None
        self.usage.calls += len(replies)
        self.usage.prompt_tokens += sum(reply.prompt_tokens for reply in replies)
        self.usage.completion_tokens += sum(reply.completion_tokens for reply in replies)
        return replies
