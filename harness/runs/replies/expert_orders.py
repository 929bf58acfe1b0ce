"""The simulated expert's replies to the questions of `order-guided`.

Like a real model, it leans towards what is listed first. That pull, and its random slips, grow
with its `noise`.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from harness.editions.wording import (
    DIRECTION_QUESTION,
    LISTING,
    ORDER_QUESTION,
    name_list,
)
from harness.llm.provider import Call, Reply
from harness.runs.replies.expert_belief import Belief
from harness.runs.replies.simulated_forms import SimulatedAnswer, in_requested_form

# In units of the noise. Places run from 0 to 1; the rest are log-odds.
_PULL_OF_A_PLACE, _SLIP_OF_A_PLACE = 5, 2
_PULL_OF_A, _SLIP_OF_A_LETTER = 30, 20
_BELIEVED_EDGE, _BELIEVED_ORDER = 2.0, 1.0


def reply_about_order(call: Call, belief: Belief, chance: random.Random) -> Reply | None:
    """None for a prompt that asks about something else, and then `chance` is left untouched."""
    if ORDER_QUESTION in call.prompt:
        listing = f", {call.prompt.rpartition(LISTING)[2]}, "
        places = {name: listing.find(f", {name}, ") for name in belief.order}
        listed = sorted((name for name in places if places[name] >= 0), key=places.__getitem__)
        order = _sorted(listed, belief, chance)
        in_prose = Reply(f"<answer>{name_list(order)}</answer>")
        return in_requested_form(call, [SimulatedAnswer("", names=order)]) or in_prose
    if f"\n\n{DIRECTION_QUESTION}\nA. " in call.prompt:
        first = call.prompt.rpartition("\nA. ")[2].partition("\nB. ")[0]
        odds = _odds(first, belief) + belief.noise * chance.gauss(_PULL_OF_A, _SLIP_OF_A_LETTER)
        letters = {"A": -math.log1p(math.exp(-odds)), "B": -math.log1p(math.exp(odds))}
        logprobs = [{letter: round(log, 3) for letter, log in letters.items()}]
        asked = call.options.get("logprobs")
        said = "A" if odds >= 0 else "B"
        reply = in_requested_form(call, [SimulatedAnswer(said)]) or Reply(said)
        return replace(reply, logprobs=logprobs if asked else [])
    return None


def _sorted(listed: Sequence[str], belief: Belief, chance: random.Random) -> list[str]:
    places = {
        name: belief.order.index(name) / len(belief.order)
        + belief.noise * chance.gauss(_PULL_OF_A_PLACE * place / len(listed), _SLIP_OF_A_PLACE)
        for place, name in enumerate(listed)
    }
    return sorted(places, key=places.__getitem__)


def _odds(statement: str, belief: Belief) -> float:
    """Of a statement "x causes y", against its reverse."""
    for place, cause in enumerate(belief.order):
        effect = statement.removeprefix(f"{cause} causes ")
        if effect != statement and effect in belief.order:
            edges = belief.graph.edges
            claimed = ((cause, effect) in edges) - ((effect, cause) in edges)
            earlier = 1 if place < belief.order.index(effect) else -1
            return _BELIEVED_EDGE * claimed + _BELIEVED_ORDER * earlier
    return 0.0
