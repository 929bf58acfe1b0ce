"""Ask a model for causal orders, and for the direction between two variables.

Models favour whatever is listed first, and a table's columns may stand in causal order. So every
listing is shuffled, and every question is put twice, the second time backwards: an answer that
only follows the listing then cancels out. Any change to a prompt voids its cassettes.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

from harness.data.problem import Problem
from harness.graph import Edge
from harness.llm.provider import Call, Provider, Question, Reply
from harness.methods.prompting import name_list, preamble
from harness.methods.replies import read_choice, read_order
from harness.methods.wording import ORDER_FORMAT

ORDER_QUESTION = (
    "Sort the variables below into causal order, so that each cause comes before its effects: "
    "root causes first, final effects last."
)
LISTING = "Shuffled variables: "
DIRECTION_QUESTION = (
    "Answer the question below with one letter, A or B. Write nothing else.\n\n"
    "Which is more likely?"
)
LONGEST_LISTING = 30
_TOKENS_AROUND_AN_ORDER, _TOKENS_FOR_A_LETTER = 32, 6
_CHANCES = {"logprobs": True, "top_logprobs": 5}
# What a letter counts for where its chance is unknown, and the most that it can, in log-odds.
_A_LETTER, _SUREST = 2.0, 10.0


class OrderQuestions:
    def __init__(self, problem: Problem, provider: Provider) -> None:
        self._problem, self._provider = problem, provider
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
            (f"{start}\n\n{ORDER_QUESTION} {ORDER_FORMAT}\n\n{LISTING}{name_list(names)}", names)
            for start, way in zip(self._preambles, (1, -1), strict=True)
            for names in (each[part::parts][::way] for each in dealt for part in range(parts))
        ]
        # A small model can repeat itself without end, so the first attempt has little room.
        replies = self._provider.chat_all(
            Call(text, temperature=0, max_tokens=_room(names)) for text, names in asked
        )
        self._answers_at_once = any(reply.text.strip() and not reply.cut_off for reply in replies)
        found = [
            None if reply.cut_off or reply.refused else read_order(reply.text, names)
            for reply, (_, names) in zip(replies, asked, strict=True)
        ]
        again = {index: asked[index] for index, order in enumerate(found) if order is None}
        before = self._provider.usage.calls
        questions = [Question(Call(t), partial(read_order, variables=v)) for t, v in again.values()]
        for index, order in zip(again, self._provider.read(questions), strict=True):
            found[index] = order
        self.repeated_calls = self._provider.usage.calls - before
        return [
            [order for index, order in enumerate(found) if index // parts % shuffles == shuffle]
            for shuffle in range(shuffles)
        ]

    def directions(self, pairs: Sequence[Edge]) -> list[float | None]:
        """For each pair, the log-odds that the first causes the second, or None if unread."""
        options = [
            {"A": f"{cause} causes {effect}", "B": f"{effect} causes {cause}"}
            for pair in pairs
            for cause, effect in (pair, pair[::-1])
        ]
        start = f"{self._preambles[-1]}\n\n{DIRECTION_QUESTION}"
        calls = [
            Call(f"{start}\nA. {each['A']}\nB. {each['B']}", options=_CHANCES) for each in options
        ]
        # A model that thinks before it answers needs all its room.
        if self._answers_at_once:
            calls = [replace(c, temperature=0.0, max_tokens=_TOKENS_FOR_A_LETTER) for c in calls]
        replies = self._provider.chat_all(calls)
        odds = [self._odds_of_a(*each) for each in zip(replies, options, strict=True)]
        return [
            None if forwards is None or backwards is None else (forwards - backwards) / 2
            for forwards, backwards in zip(odds[::2], odds[1::2], strict=True)
        ]

    def _odds_of_a(self, reply: Reply, options: Mapping[str, str]) -> float | None:
        written = None if reply.refused else read_choice(reply.text, dict(options))
        # After a model's thinking, or its prose, the first letter need not be the answer.
        is_bare = len(reply.logprobs) <= _TOKENS_FOR_A_LETTER and not reply.refused
        odds = _letter_odds(reply.logprobs) if is_bare else None
        if odds is not None or written is None:
            return odds
        self.without_chances += 1
        return _A_LETTER if written == "A" else -_A_LETTER

    def _shuffled(self, purpose: str) -> list[str]:
        def lot(name: str) -> bytes:
            return sha256(f"{self._problem.seed}\0{purpose}\0{name}".encode()).digest()

        return sorted(self._problem.variables, key=lot)


def _room(names: Sequence[str]) -> int:
    """No tokeniser takes more than a token a byte."""
    return _TOKENS_AROUND_AN_ORDER + len(name_list(names).encode())


def _letter_odds(tokens: Sequence[Mapping[str, float]]) -> float | None:
    """At the first token that is likeliest to be A or B. One that is not listed is less likely."""

    def letter(token: str) -> str:
        return token.strip(" \t\n*(>▁Ġ.):")

    for chances in tokens:
        if len(chances) > 1 and letter(max(chances, key=chances.__getitem__)) in ("A", "B"):
            first, second = (
                max(
                    [log for token, log in chances.items() if letter(token) == each]
                    or [min(chances.values())]
                )
                for each in "AB"
            )
            return max(-_SUREST, min(first - second, _SUREST))
    return None
