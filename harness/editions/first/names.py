"""Read a list of variables."""

import re
from collections.abc import Sequence

from harness.editions.first.edges import written_edges
from harness.editions.first.vocabulary import MASK, says_none, vocabulary

_MOST_WORDS_IN_A_NAME = 3
_DENIAL = re.compile(r"\b(?:not|neither|never)\b", re.IGNORECASE)


def read_names(text: str, variables: Sequence[str], subject: str | None = None) -> list[str] | None:
    """The names in the order written, each once, unknown ones included.

    `subject` is the variable that the question was about. Replies repeat it, so it is left out.
    """
    words = vocabulary(variables)
    lines = words.lines(text)
    if lines and says_none(lines[0]) and not re.search(r"\b(?:except|but)\b", lines[0]):
        return []
    names = [
        effect if cause == subject else cause
        for cause, effect in written_edges(text, words)
        if re.search("->|→", text) and subject in (cause, effect, None)
    ]
    if not names:
        for line in lines:
            # "Name: description" and "Name (reason)" name one variable.
            described = re.match(rf"({MASK})\s*(?::|\s[-–—]\s)", line)
            if described and words.found(described[1]) != [subject]:
                line = described[1]
            for sentence in re.split(r"\. ", re.sub(r"\([^()]*\)", "", line)):
                if not _DENIAL.search(sentence):
                    for item in re.split(r"[,;]", sentence):
                        names += words.found(item) or _unknown(item)
    names = [name for name in dict.fromkeys(names) if name != subject]
    if any(name in words.names for name in names):
        return names
    return [] if says_none("\n".join(lines)) else None


def _unknown(item: str) -> list[str]:
    name = item.strip(" .[]{}")
    plausible = re.fullmatch(r"[\w /-]+", name) and len(name.split()) <= _MOST_WORDS_IN_A_NAME
    return [name] if plausible and not says_none(name) else []
