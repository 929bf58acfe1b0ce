"""A model's causal orders, and its answers on open directions, weighed against the data."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from harness.data.problem import Problem
from harness.editions.sampler.advice_priors import priors_from_orders, self_agreement
from harness.editions.sampler.averaging import Averaging
from harness.editions.sampler.trust import Weighing
from harness.editions.wording import name_list
from harness.graph import Graph
from harness.learning.arrays import Floats
from harness.llm.provider import Provider
from harness.methods.guided.steps.order_questions import OrderQuestions
from harness.sentences import Sentence

OPEN = 0.1
"""A direction is open if each way has this chance."""
_SPARE_CALLS = 3
_LEAST_TYPICAL_ODDS = 0.5
_DISTRUSTED = 0.2


class OrderAdvice(Averaging):
    def __init__(self, problem: Problem, provider: Provider) -> None:
        super().__init__(problem)
        self._questions, self._families = OrderQuestions(problem, provider), self.families()
        self._before = np.zeros((0, len(self.names), len(self.names)))
        self._directions = np.zeros((len(self.names), len(self.names)))
        self._cautions: list[str] = []

    def ask_for_orders(self, shuffles: int) -> None:
        answers = self._questions.orders(shuffles)
        read = [[order for order in each if order] for each in answers]
        self._before = np.array([self._precedence(each) for each in read if each] or self._before)
        orders, asked = [order for each in read for order in each], sum(map(len, answers))
        self.trace += [{"step": "Ask for a causal order", "note": name_list(o)} for o in orders]
        note = Sentence("orders-agree", percent=round(100 * self_agreement(self._before)))
        self.trace.append({"step": "Compare the orders", "note": note})
        if len(orders) < asked:
            self._cautions.append(Sentence("orders-unread", read=len(orders), asked=asked))

    def ask_about_open_directions(self, chances: Floats, most: int) -> None:
        """Calls that went on unreadable orders, beyond a few, come out of these."""
        most = max(0, min(most, most + (_SPARE_CALLS - self._questions.repeated_calls) // 2))
        pairs = self.ranked(np.triu(np.minimum(chances, chances.T)), OPEN)[:most]
        answers = zip(pairs, self._questions.directions(pairs), strict=True)
        read = {pair: odds for pair, odds in answers if odds is not None}
        # One model's log-odds are many times another's, so each is judged by its own.
        typical = max(float(np.median(np.abs([*read.values()] or [0]))), _LEAST_TYPICAL_ODDS)
        for (first, second), odds in read.items():
            place = self.index[first], self.index[second]
            self._directions[place] = np.tanh(odds / typical).round(3)
            self._directions[place[::-1]] = -self._directions[place]
            arrow = "->" if odds > 0 else "<-" if odds else "--"
            size = round(abs(float(odds)), 1)
            note = Sentence("direction", first=first, arrow=arrow, second=second, log_odds=size)
            self.trace.append({"step": "Ask about an open direction", "note": note})
        if len(read) < len(pairs):
            self._cautions.append(Sentence("directions-unread", read=len(read), asked=len(pairs)))
        if count := self._questions.without_chances:
            self._cautions.append(
                Sentence("directions-without-logprobs", count=count, answers=2 * len(pairs))
            )

    def weigh(self) -> Weighing:
        priors = priors_from_orders(self._before, self._directions)
        weighing = Weighing(self._families, priors, self.problem.seed)
        note = Sentence("order-trust", percent=round(100 * weighing.order_trust))
        self.trace.append({"step": "Weigh the advice against the data", "note": note})
        return weighing

    def final_graph(self) -> Graph:
        weighing, cautions = self.weigh(), list(self._cautions)
        if weighing.order_trust < _DISTRUSTED:
            cautions.append(
                Sentence("advice-distrusted", percent=round(100 * weighing.order_trust))
            )
        chances = weighing.edges()
        return self.graph(self.ranked(chances), chances, *cautions)

    def _precedence(self, orders: Sequence[Sequence[str]]) -> Floats:
        """From 1, if i stands before j in the orders of one shuffle, to -1.

        A long listing is asked in parts, and places in different parts compare as shares.
        """
        places = np.full((2, len(self.names)), np.nan)
        for order in orders:
            for place, name in enumerate(order):
                way = int(not np.isnan(places[0, self.index[name]]))
                places[way, self.index[name]] = (place + 0.5) / len(order)
        return np.nan_to_num(np.sign(places[:, None, :] - places[:, :, None])).mean(axis=0)
