"""The `Provider` interface: the only way in which a method reaches a model."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from harness.llm.editions import NEWEST_EDITION

T = TypeVar("T")

TEMPERATURE = 0.7
MAX_TOKENS = 2048
# Shared, so that a provider can be sent to another process.
_COUNTING = threading.Lock()


@dataclass(frozen=True)
class Call:
    """What is asked. With the provider's model and repeat, these fields identify a call."""

    prompt: str
    system: str | None = None
    temperature: float = TEMPERATURE
    max_tokens: int = MAX_TOKENS
    sample: int = 0
    """Tells apart independent draws of one prompt."""
    attempt: int = 0
    """0 at first; 1 when an unreadable reply is asked for again."""


@dataclass(frozen=True)
class Reply:
    text: str
    """The answer, without any `<think>` block. Empty if the model refused or said nothing."""
    cut_off: bool = False
    refused: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass
class Usage:
    calls: int = 0
    failed_replies: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True)
class Question(Generic[T]):
    """A call, with the way to read its reply."""

    call: Call
    parse: Callable[[str], T | None]
    """Returns None for a reply that cannot be read. An empty list is a valid answer."""
    second_prompt: str | None = None
    """The wording of the second attempt, if it differs from the first."""


class Provider(ABC):
    """A model as one cell sees it. A subclass supplies `complete`; methods call the rest."""

    edition: int = NEWEST_EDITION
    """Of the prompts and readers. A provider that plays a recording takes the recording's."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.usage = Usage()
        self.usable_replies = 0
        self.warnings: list[str] = []

    @abstractmethod
    def complete(self, call: Call) -> Reply:
        """Fetch one reply. It is not counted in `usage`; methods use `ask` or `read`."""

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        """Fetch the replies to independent calls, in their order. A subclass may overlap them."""
        return [self.complete(call) for call in calls]

    def cautions(self) -> list[str]:
        """What a reader of the method's answer should know about the replies behind it."""
        return []

    def ask(
        self,
        prompt: str,
        parse: Callable[[str], T | None],
        *,
        sample: int = 0,
        system: str | None = None,
        temperature: float = TEMPERATURE,
        max_tokens: int = MAX_TOKENS,
    ) -> T | None:
        """Ask one question and return what `parse` makes of the reply. Pass `str` for the text."""
        call = Call(prompt, system, temperature, max_tokens, sample)
        return self.read([Question(call, parse)])[0]

    def read(self, questions: Sequence[Question[T]]) -> list[T | None]:
        """Answer independent questions. None stands for a reply that failed twice.

        An empty, refused or unreadable reply is asked for once more, and then counts as failed.
        A cut-off reply keeps its complete lines, and counts as failed too.
        """
        outcomes = self._attempt([(q.call, q.parse) for q in questions])
        again = [index for index, (answer, _) in enumerate(outcomes) if answer is None]
        retried = self._attempt([(_second_call(questions[i]), questions[i].parse) for i in again])
        for index, outcome in zip(again, retried, strict=True):
            outcomes[index] = outcome
        with _COUNTING:
            self.usable_replies += sum(answer is not None for answer, _ in outcomes)
            self.usage.failed_replies += sum(answer is None or cut for answer, cut in outcomes)
        return [answer for answer, _ in outcomes]

    def _attempt(
        self, asks: Sequence[tuple[Call, Callable[[str], T | None]]]
    ) -> list[tuple[T | None, bool]]:
        replies = self.complete_all([call for call, _ in asks]) if asks else []
        with _COUNTING:
            self.usage.calls += len(replies)
            self.usage.prompt_tokens += sum(reply.prompt_tokens for reply in replies)
            self.usage.completion_tokens += sum(reply.completion_tokens for reply in replies)
        outcomes = []
        for (_, parse), reply in zip(asks, replies, strict=True):
            text = reply.text.rpartition("\n")[0] if reply.cut_off else reply.text
            usable = text.strip() and not reply.refused
            outcomes.append((parse(text) if usable else None, reply.cut_off))
        return outcomes


def _second_call(question: Question[T]) -> Call:
    return replace(question.call, attempt=1, prompt=question.second_prompt or question.call.prompt)
