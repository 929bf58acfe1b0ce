"""The bank: a model's one-token answer, for each ordered pair, to "is A a direct cause of B?".

A question depends on the variables alone, so one recording serves every method, sample and repeat.
The wording, the order of the listing and the request's fields are frozen: a change would void
every bank, and some of their models can no longer be asked.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import permutations
from statistics import median
from typing import TYPE_CHECKING

from harness.chat.call import Call, Reply
from harness.errors import InputError, unknown_name
from harness.sentences import Sentence

if TYPE_CHECKING:
    import pandas as pd

    from harness.data.problem import Problem
    from harness.graph import Edge
    from harness.llm.provider import Provider

_OPENING = (
    "You are helping to draw a causal graph. {domain}\n\nVariables:\n{listing}\n\n"
    "One variable is a direct cause of another if changing it changes the other, and not only by "
    "way of other variables in this list. Answer with one word, Yes or No.\n\n"
)
QUESTION = 'Is "{cause}" a direct cause of "{effect}"?'
_FIELDS = {"logprobs": True, "top_logprobs": 5}

_SIGNS = {"yes": 1, "no": -1}
_BARE_WORD = 2.0
"""The log-odds of a yes that came with no log-probabilities, if no other answer has any."""
_LEAST_CHANCE = 1e-30
"""Anything less is a placeholder, such as OpenAI's log-probability of -9999."""


@dataclass(frozen=True)
class _Answer:
    log_odds: float
    """For a bare word, only its sign."""
    is_bare: bool = False


def pair_odds(
    problem: Problem, provider: Provider, pairs: Iterable[Edge] | None = None
) -> pd.DataFrame:
    """The model's log-odds that the row is a direct cause of the column.

    They have an offset and a scale of their own, so compare them with each other, and not with 0.
    A pair that was not asked, or was answered with neither yes nor no, has NaN.

    Args:
        problem: Gives the domain and the variables. No row is sent.
        provider: The model. What its bank holds is not asked again.
        pairs: The (cause, effect) pairs to ask about. By default, every ordered pair.

    Example:
        odds = pair_odds(problem, provider)
        odds.loc["smoke", "lung"] > odds.loc["lung", "smoke"]
    """
    import numpy as np
    import pandas as pd

    if provider is None:
        raise InputError('pair_odds asks a model; declare the method with uses_model="bank".')
    calls = bank_calls(problem, pairs)
    answers = provider.read_replies(list(calls.values()), _answer_in)
    read = {pair: answer for pair, answer in zip(calls, answers, strict=True) if answer}
    sizes = [abs(answer.log_odds) for answer in read.values() if not answer.is_bare]
    typical = median(sizes or [_BARE_WORD])
    place = {name: index for index, name in enumerate(problem.variables)}
    odds = np.full((len(place), len(place)), np.nan)
    for (cause, effect), answer in read.items():
        odds[place[cause], place[effect]] = answer.log_odds * (typical if answer.is_bare else 1)
    if bare := len(read) - len(sizes):
        provider.warnings.append(Sentence("pairs-without-logprobs", count=bare, answers=len(read)))
    return pd.DataFrame(odds.round(6), index=list(place), columns=list(place))


def bank_calls(problem: Problem, pairs: Iterable[Edge] | None = None) -> dict[Edge, Call]:
    """Cause by cause, since a server reads a prefix that it has just seen for free."""
    # A table's columns may stand in causal order, so a hash orders the listing.
    names = sorted(problem.variables, key=lambda name: sha256(name.encode()).digest())
    wanted = None if pairs is None else {_checked(pair, names) for pair in pairs}
    lines = (": ".join(filter(None, [name, problem.descriptions.get(name)])) for name in names)
    opening = _OPENING.format(
        domain=problem.domain, listing="\n".join(f"- {line}" for line in lines)
    )
    return {
        (cause, effect): Call(
            opening + QUESTION.format(cause=cause, effect=effect),
            temperature=0.0,
            max_tokens=1,
            options=_FIELDS,
            bank=True,
        )
        for cause, effect in permutations(names, 2)
        if wanted is None or (cause, effect) in wanted
    }


def _checked(pair: Edge, names: Sequence[str]) -> Edge:
    if isinstance(pair, str) or len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"{pair!r} is no pair of two variables; give (cause, effect).")
    for name in (name for name in pair if name not in names):
        raise unknown_name("variable", str(name), sorted(names))
    return pair[0], pair[1]


def _answer_in(reply: Reply) -> _Answer | None:
    # Where a service insists on more than one token, the word may follow a mark such as **.
    worded = (chances for chances in reply.logprobs if _word(next(iter(chances), "")))
    chances = next(worded, reply.logprobs[0] if reply.logprobs else {})
    if (log_odds := _log_odds(chances)) is not None:
        return _Answer(log_odds)
    sign = _SIGNS.get(_word(reply.text))
    return _Answer(sign, is_bare=True) if sign else None


def _log_odds(tokens: Mapping[str, float]) -> float | None:
    """The chances of all spellings add up. A word that is not listed is as likely as it can be."""
    chances = {token: math.exp(min(log, 0)) for token, log in tokens.items()}
    chances = {token: chance for token, chance in chances.items() if chance >= _LEAST_CHANCE}
    yes, no = (sum(p for token, p in chances.items() if _word(token) == each) for each in _SIGNS)
    if not (yes or no):
        return None
    # Log-probabilities are rounded, so a sure answer can seem to leave nothing over.
    unlisted = min(*chances.values(), max(1 - sum(chances.values()), 1e-7))
    return math.log(yes or unlisted) - math.log(no or unlisted)


def _word(text: str) -> str:
    """The first word. Some servers leave in a token the tokeniser's own mark for a space."""
    found = re.search(r"[^\W_]+", text.lstrip("▁Ġ"))
    return found[0].lower() if found else ""
