"""The `Provider` interface: the only way in which a method reaches a model."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypedDict, TypeVar

from harness.llm.call import MAX_TOKENS, TEMPERATURE, Call, Json, Message, Reply
from harness.llm.editions import NEWEST_EDITION
from harness.llm.interaction import Interaction
from harness.llm.readings import Readings

__all__ = ["MAX_TOKENS", "TEMPERATURE", "Call", "Provider", "Question", "Reply", "Usage"]
__all__ += ["Provenance"]

T = TypeVar("T")

# Shared, so that a provider can be sent to another process.
_COUNTING = threading.Lock()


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


class Provenance(TypedDict, total=False):
    """What a record's stamp says about the replies behind it."""

    snapshots: list[str]
    temperatures: list[float | None]
    replies_sha256: str
    """Of those that are not the bank's."""
    bank_calls: int
    bank_sha256: str
    without_logprobs: int
    """How many replies lack the log-probabilities that were asked for."""
    edition: int
    """Left out for the first."""
    settings: dict[str, Json]
    """What the recording chose: `model` under --as, `temperature`, `max_tokens`, `options`."""


class Provider(ABC):
    """A model as one cell sees it. A subclass supplies `complete`; methods call the rest.

    >>> class Echo(Provider):
    ...     def complete(self, call):
    ...         return Reply(call.prompt)
    >>> Echo("echo").ask("42", int)
    42
    """

    edition: int = NEWEST_EDITION
    """Of the prompts and readers. A provider that plays a recording takes the recording's."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.usage = Usage()
        self.usable_replies = 0
        self.warnings: list[str] = []
        self.readings = Readings()

    @abstractmethod
    def complete(self, call: Call) -> Reply:
        """Fetch one reply. It is not counted in `usage`; methods use `ask`, `read` or `chat`."""

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        """Fetch the replies to independent calls, in their order. A subclass may overlap them."""
        return [self.complete(call) for call in calls]

    def ask(
        self,
        prompt: str,
        parse: Callable[[str], T | None],
        *,
        sample: int = 0,
        system: str | None = None,
        temperature: float = TEMPERATURE,
        max_tokens: int = MAX_TOKENS,
        **options: Json,
    ) -> T | None:
        """Ask one question and return what `parse` makes of the reply. Pass `str` for the text.

        `sample` tells apart draws of one prompt, and `options` are further request fields.

            edges = provider.ask(question, lambda reply: read_edges(reply, names))
        """
        call = Call(prompt, system, temperature, max_tokens, sample, options=options)
        return self.read([Question(call, parse)])[0]

    def read(self, questions: Sequence[Question[T]]) -> list[T | None]:
        """Answer independent questions. None stands for a reply that failed twice.

        An empty, refused or unreadable reply is asked for once more, and then counts as failed.
        A cut-off reply keeps its complete lines, and counts as failed too.
        """
        return [answer for answer, _, _ in self._read(questions)]

    def chat(self, messages: Iterable[Message], *, sample: int = 0, **options: Json) -> Reply:
        """Send a conversation once, and return the whole reply.

        `messages` are {"role", "content"} mappings, and `options` any fields of the request.
        A reply that is empty, refused or cut off counts as failed, and is not asked for again.

            reply = provider.chat(messages, max_tokens=1, logprobs=True, top_logprobs=5)
            reply.logprobs[0]  # {"Yes": -0.1, "No": -2.4, ...}
        """
        return self.chat_all([messages], sample=sample, **options)[0]

    def chat_all(
        self, conversations: Iterable[Iterable[Message] | Call], *, sample: int = 0, **options: Json
    ) -> list[Reply]:
        """`chat` for independent conversations, which a live model answers side by side.

        A `Call` among them is sent as it is, with its own sample and options.
        """
        calls = [
            each if isinstance(each, Call) else Call.of(each, sample=sample, **options)
            for each in conversations
        ]
        replies = self._fetch(calls)
        for call, reply in zip(calls, replies, strict=True):
            said = reply.text.strip() or reply.tool_calls or reply.logprobs
            # Whoever asks for the chances of a few tokens means the reply to be cut there.
            cut_as_meant = call.states_max_tokens and bool(call.options.get("logprobs"))
            usable = bool(said) and not reply.refused
            self._count(
                usable, whole=not (reply.prompt_cut or (reply.cut_off and not cut_as_meant))
            )
        return replies

    def read_replies(
        self, calls: Sequence[Call], parse: Callable[[Reply], T | None]
    ) -> list[T | None]:
        """Send independent calls once. A reply for which `parse` gives None counts as failed."""
        replies = self._fetch(calls)
        answers = [None if reply.refused else parse(reply) for reply in replies]
        for answer, reply in zip(answers, replies, strict=True):
            self._count(answer is not None, whole=not reply.prompt_cut)
        return answers

    def ask_next(
        self,
        messages: list[Message],
        prompt: str,
        parse: Callable[[str], T | None],
        *,
        second_prompt: str | None = None,
        sample: int = 0,
        **options: Json,
    ) -> T | None:
        """`ask` within a conversation. `messages` gains the question and reply that counted.

        `second_prompt` is the wording of the second attempt, if it differs from the first.

            messages = [{"role": "system", "content": "You are a physician."}]
            roots = provider.ask_next(messages, "Which have no cause?", read)
            children = provider.ask_next(messages, "What does the first of those cause?", read)
        """
        call = Call.of([*messages, {"role": "user", "content": prompt}], sample=sample, **options)
        [(answer, asked, reply)] = self._read([Question(call, parse, second_prompt)])
        # Servers refuse an empty turn, and some refuse two user turns in a row.
        said = reply.text if reply.text.strip() else "(no reply)"
        messages += [asked.messages[-1], {"role": "assistant", "content": said}]
        return answer

    # What a run needs of its provider. Only one that plays a recording has anything to do here.

    def cautions(self) -> list[str]:
        """What a reader of the method's answer should know about the replies behind it."""
        return []

    def provenance(self) -> Provenance:
        return {}

    def fingerprint(self) -> str:
        """Changes with any setting that changes which replies a method gets."""
        return str(self.edition)

    def used_replies(self) -> dict[str, Interaction]:
        """The stored replies that were used, by key and in the order asked."""
        return {}

    def cost(self) -> float | None:
        """What those replies cost in US dollars, if the model has a price."""
        return None

    def holds(self, answers: Mapping[str, str]) -> bool:
        """Whether these keys still have replies with these `answer_sha256` checksums."""
        return not answers

    def save(self) -> None:  # noqa: B027
        """Put on disk all the replies that were used."""

    def portable(self) -> Provider:
        """A provider with the same replies, which can be pickled and holds no key."""
        return self

    def catch_up(self, batches: Iterable[Sequence[Call]]) -> None:  # noqa: B027
        """Take note of what the `portable` copy was asked, and raise for a reply that it lacked."""

    def _read(self, questions: Sequence[Question[T]]) -> list[tuple[T | None, Call, Reply]]:
        outcomes = self._attempt(questions)
        again = {i: questions[i] for i, (answer, _, _) in enumerate(outcomes) if answer is None}
        second = [Question(q.call.second_attempt(q.second_prompt), q.parse) for q in again.values()]
        for index, outcome in zip(again, self._attempt(second), strict=True):
            outcomes[index] = outcome
        for answer, _, reply in outcomes:
            self._count(answer is not None, whole=not (reply.prompt_cut or reply.cut_off))
        return outcomes

    def _attempt(self, questions: Sequence[Question[T]]) -> list[tuple[T | None, Call, Reply]]:
        replies = self._fetch([question.call for question in questions])
        pairs = zip(questions, replies, strict=True)
        return [(self._parse(question, reply), question.call, reply) for question, reply in pairs]

    def _parse(self, question: Question[T], reply: Reply) -> T | None:
        text = reply.text.rpartition("\n")[0] if reply.cut_off else reply.text
        if reply.refused or not text.strip():
            return None
        return question.parse(text)

    def _fetch(self, calls: Sequence[Call]) -> list[Reply]:
        replies = self.complete_all(calls) if calls else []
        with _COUNTING:
            self.usage.calls += len(replies)
            self.usage.prompt_tokens += sum(reply.prompt_tokens for reply in replies)
            self.usage.completion_tokens += sum(reply.completion_tokens for reply in replies)
        return replies

    def _count(self, usable: bool, *, whole: bool) -> None:
        with _COUNTING:
            self.usable_replies += usable
            self.usage.failed_replies += not (usable and whole)
