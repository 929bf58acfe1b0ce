"""Whether a stored sentence says what ours says, however either is worded."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from harness.sentences import Sentence

_NUMERAL = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?")


def same_sentence(ours: str, stored: object) -> bool:
    """Text stored with no code, as in format 1, must hold each of our names and numbers."""
    if not isinstance(ours, Sentence) or not isinstance(stored, str):
        return ours == stored
    if isinstance(stored, Sentence):
        return _compared(ours) == _compared(stored)
    facts = list(_leaves(ours))
    numbers = Counter(each for each in facts if not isinstance(each, str))
    written = Counter(float(each.replace(",", "")) for each in _NUMERAL.findall(stored))
    return numbers <= written and all(each in stored for each in facts if isinstance(each, str))


def unmatched(ours: Sequence[str], stored: Sequence[object]) -> Iterator[str]:
    """How two lists of warnings differ. The harness may warn of more than it once did."""
    left = iter(ours)
    for warning in stored:
        if not any(same_sentence(each, warning) for each in left):
            yield f"lacks {warning!r}, which is stored"
    for each in ours:
        if not isinstance(each, Sentence) and each not in stored:
            yield f"has {each!r}, which is not stored"


def _compared(value: Any) -> Any:
    if isinstance(value, Sentence):
        return value.code, {name: _compared(fact) for name, fact in _facts(value).items()}
    return [*map(_compared, value)] if isinstance(value, list | tuple) else value


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Sentence | list | tuple):
        for each in _facts(value).values() if isinstance(value, Sentence) else value:
            yield from _leaves(each)
    elif value is not None:
        yield value


def _facts(sentence: Sentence) -> dict[str, Any]:
    return {name: fact for name, fact in sentence.facts.items() if name != "message"}
