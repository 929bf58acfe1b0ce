"""The simulated expert's replies to the questions of `order-guided`."""

from __future__ import annotations

import random

from harness.llm.provider import Call, Reply
from harness.runs.replies.expert_belief import Belief


def reply_about_order(call: Call, belief: Belief, chance: random.Random) -> Reply | None:
    """None for a prompt that asks about something else, and then `chance` is left untouched."""
    return None
