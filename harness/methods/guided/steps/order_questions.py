"""Ask a model for causal orders, and for the direction between two variables.

Models favour whatever is listed first, and a table's columns may stand in causal order. So every
listing is shuffled, and every question is put twice, the second time backwards: an answer that
only follows the listing then cancels out.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import TypeVar

from harness.data.problem import Problem
from harness.editions.wording import name_list, preamble
from harness.graph import Edge
from harness.llm.provider import Provider, Question, Reply

T = TypeVar("T")

LONGEST_LISTING = 30
_TOKENS_AROUND_AN_ORDER = 32
_CHANCES = {"logprobs": True, "top_logprobs": 5}
# What a letter counts for where its chance is unknown, and the most that it can, in log-odds.
_A_LETTER, _SUREST = 2.0, 10.0


class OrderQuestions:
    def __init__(self, problem: Problem, provider: Provider) -> None:
        self._problem, self._provider, self._edition = problem, provider, provider.edition
        listed, empty = self._shuffled("preamble"), problem.data.head(0)
        # Only two, since a server reads a prefix that it has just seen for free.
        self._preambles = [preamble(replace(problem, data=empty[listed[::way]])) for way in (1, -1)]
        self._answers_at_once = True
        self.repeated_calls = 0
        self.without_chances = 0
        """How many answers about a direction came as a letter alone."""

    def orders(self, shuffles: int) -> list[list[list[str] | None]]:
        """For each shuffle, the orders of its listings. None stands for an unreadable one."""
        parts = math.ceil(len(self._problem.variables) / LONGEST_LISTING)
        dealt = [self._shuffled(str(shuffle)) for shuffle in range(shuffles)]
        asked = [
            (self._edition.order(start, names), names)
            for start, way in zip(self._preambles, (1, -1), strict=True)
            for names in (each[part::parts][::way] for each in dealt for part in range(parts))
        ]
        # A small model can repeat itself without end, so the first attempt has little room.
        replies = self._provider.chat_all(
            replace(question.call, temperature=0.0, max_tokens=_room(names))
            for question, names in asked
        )
        self._answers_at_once = any(reply.text.strip() and not reply.cut_off for reply in replies)
        found = [
            None if reply.cut_off else self._read(question, reply)
            for reply, (question, _) in zip(replies, asked, strict=True)
        ]
        again = {index: asked[index][0] for index, order in enumerate(found) if order is None}
        before = self._provider.usage.calls
        second: list[list[str] | None] = self._provider.read(list(again.values()))
        for index, order in zip(again, second, strict=True):
            found[index] = order
        self.repeated_calls = self._provider.usage.calls - before
        return [
            [order for index, order in enumerate(found) if index // parts % shuffles == shuffle]
            for shuffle in range(shuffles)
        ]

    def directions(self, pairs: Sequence[Edge]) -> list[float | None]:
        """For each pair, the log-odds that the first causes the second, or None if unread."""
        both_ways = (each for pair in pairs for each in (pair, (pair[1], pair[0])))
        questions = [self._edition.direction(self._preambles[-1], each) for each in both_ways]
        calls = [replace(q.call, options={**q.call.options, **_CHANCES}) for q in questions]
        # A model that thinks before it answers needs all its room.
        if self._answers_at_once:
            room = self._edition.tokens_for_a_letter
            calls = [replace(call, temperature=0.0, max_tokens=room) for call in calls]
        replies = self._provider.chat_all(calls)
        odds = [self._odds_of_a(*each) for each in zip(questions, replies, strict=True)]
        return [
            None if forwards is None or backwards is None else (forwards - backwards) / 2
            for forwards, backwards in zip(odds[::2], odds[1::2], strict=True)
        ]

    def _read(self, question: Question[T], reply: Reply) -> T | None:
        return None if reply.refused else self._provider.readings.read(reply.text, question.parse)

    def _odds_of_a(self, question: Question[str], reply: Reply) -> float | None:
        written = self._read(question, reply)
        # After a model's thinking, or its prose, the first letter need not be the answer.
        is_bare = len(reply.logprobs) <= self._edition.tokens_for_a_letter and not reply.refused
        if is_bare and (odds := self._edition.log_odds_of_a(reply.logprobs)) is not None:
            return max(-_SUREST, min(odds, _SUREST))
        if written is None:
            return None
        self.without_chances += 1
        return _A_LETTER if written == "A" else -_A_LETTER

    def _shuffled(self, purpose: str) -> list[str]:
        def lot(name: str) -> bytes:
            return sha256(f"{self._problem.seed}\0{purpose}\0{name}".encode()).digest()

        return sorted(self._problem.variables, key=lot)


def _room(names: Sequence[str]) -> int:
    """No tokeniser takes more than a token a byte."""
    return _TOKENS_AROUND_AN_ORDER + len(name_list(names).encode())
