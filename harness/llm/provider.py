"""The `Provider` interface: the only way in which a method reaches a model."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from harness.chat.call import MAX_TOKENS, TEMPERATURE, Call, Json, Message, Reply
from harness.chat.question import Question
from harness.chat.readings import Readings
from harness.editions import NEWEST_IN_PROSE, Edition, edition_numbered
from harness.editions.wording import GENERATE
from harness.llm.source import Source

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.graph import Edge

__all__ = ["Call", "Provider", "Question", "Reply", "Usage"]

T = TypeVar("T")

# Shared, so that a provider can be sent to another process.
_COUNTING = threading.Lock()


@dataclass
class Usage:
    calls: int = 0
    failed_replies: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Provider:
    """A model as one cell sees it. It asks and counts, and its source has the replies.

    To supply replies of your own, give a model's name in place of a source, and write `complete`.
    Such a provider asks for prose, unless it is given `edition=3`.

    >>> class Echo(Provider):
    ...     def complete(self, call):
    ...         return Reply(call.prompt)
    >>> Echo("echo").ask("42", int)
    42
    """

    def __init__(self, source: Source | str, *, edition: int = NEWEST_IN_PROSE.number) -> None:
        self.source = None if isinstance(source, str) else source
        self.model = source if isinstance(source, str) else source.model
        self.edition: Edition = self.source.edition if self.source else edition_numbered(edition)
        self.usage = Usage()
        self.usable_replies = 0
        self.warnings: list[str] = []
        self.readings = Readings()

    def complete(self, call: Call) -> Reply:
        """Fetch one reply. It is not counted in `usage`; methods use `ask`, `read` or `chat`."""
        if self.source is None:
            raise NotImplementedError("A provider with no source needs a `complete` of its own.")
        return self.source.complete_all([call])[0]

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        """Fetch the replies to independent calls, in their order."""
        return self.source.complete_all(calls) if self.source else list(map(self.complete, calls))

    def ask_graph(
        self, problem: Problem, request: str = GENERATE, *, sample: int = 0
    ) -> list[Edge] | None:
        """Ask for a graph of the problem's variables, and give its (cause, effect) pairs.

        None stands for a reply that failed. `sample` tells apart draws of one question.

            edges = provider.ask_graph(problem, "List only the relations that you are sure of.")
        """
        [edges] = self.read([self.edition.graph(problem, request).drawn(sample)])
        known = set(problem.variables)
        return edges and [(a, b) for a, b in dict.fromkeys(edges) if a != b and {a, b} <= known]

    def ask_names(
        self, problem: Problem, question: str, *, about: str | None = None, sample: int = 0
    ) -> list[str] | None:
        """Ask for some of the problem's variables, other than `about`.

        causes = provider.ask_names(problem, "What directly causes pay?", about="pay")
        """
        [names] = self.read([self.edition.names(problem, question, about=about).drawn(sample)])
        return names and [name for name in names if name in problem.variables]

    def ask_choice(
        self, problem: Problem, question: str, options: Sequence[str], *, sample: int = 0
    ) -> str | None:
        """Ask which of 2 to 26 options holds, and give that option.

        first = provider.ask_choice(problem, "Which comes first?", ["age", "pay"])
        """
        asked = self.edition.choice(problem, options, question=question)
        return self.read([asked.then(options.__getitem__).drawn(sample)])[0]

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
        call = Call(prompt, sample=sample, options=options)
        return self.read_next(messages, Question(call, parse, second_prompt))

    def read_next(self, messages: list[Message], question: Question[T]) -> T | None:
        """`ask_next`, for a question that is already put together."""
        turns = Call.of([*messages, {"role": "user", "content": question.call.prompt}])
        call = replace(question.call, prompt=turns.prompt, system=turns.system, turns=turns.turns)
        [(answer, asked, reply)] = self._read([replace(question, call=call)])
        # Servers refuse an empty turn, and some refuse two user turns in a row.
        said = reply.text if reply.text.strip() else "(no reply)"
        messages += [asked.messages[-1], {"role": "assistant", "content": said}]
        return answer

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
        return self.readings.read(text, question.parse)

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
