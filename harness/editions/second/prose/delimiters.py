"""Find the answer that a reply sets apart, in answer tags or a LaTeX box, and prefer it."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from harness.chat.found_answer import FoundAnswer, Span, Unreadable
from harness.editions.second.prose.cues import LAST_WORD, REVISION, Heading, kind_of_heading, words

T = TypeVar("T")
PartReader = Callable[[str, Span], FoundAnswer[T]]

_TAG = r"\s*(?:final[_ -]?)?(?:answers?|solution)\s*>"
_TAGGED = re.compile(rf"<{_TAG}(.*?)(?:(</{_TAG})|(?=<{_TAG})|\Z)", re.IGNORECASE | re.DOTALL)
_BOXED = re.compile(r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)(\})")
# Thinking, struck text, and the instruction about tags when a reply repeats it.
_NOT_SAID = re.compile(
    r"<(think|thinking|scratchpad)>.*?(?:</\1>|\Z)|\A(?:(?!<think>).)*?</think>"
    r"|~~[^~\n]+~~|<(s|del|strike)>.*?</\2>|<!--.*?-->(?=[ \t]*(?:\n|\Z))"
    rf"|<{_TAG}\W{{0,3}}(?:and|\.\.\.|…)\W{{0,3}}</{_TAG}|<{_TAG}(?:</{_TAG})?`? tags?\b",
    re.IGNORECASE | re.DOTALL,
)
_WORD = re.compile(r"[^\W\d]")
_ANY_TAG = re.compile(rf"</?{_TAG}", re.IGNORECASE)
# Some models tag each name of an edge.
_TAGS_AROUND_AN_ARROW = re.compile(rf"</{_TAG} *(-+>|→) *<{_TAG}", re.IGNORECASE)
_LABEL = re.compile(r"(?:^|[.\n])\W*((?:\w+ ){0,3}\w+)\W*:\W*\Z")
_SET_ASIDE = (Heading.DRAFT, Heading.REJECTED)
_REMOVES = words(r"(?<!to )(?:(?:remov|delet|eliminat|prun)(?:e|ing)|drop(?:ping)?) \w+")
_TAKES_BACK = re.compile(rf"(?:^|[.!?\n])\W*(?:(?:but|no|oh)\W+)?{REVISION.pattern}", re.I)
_ANSWERS_AGAIN = words(r"(?:final|correct|corrected|revised|real|true) (?:answer|graph|list)")


def said(text: str) -> str:
    """`text` with blanks for what is no part of what the model says. Positions are kept."""
    return _NOT_SAID.sub(_blank, text)


def delimited(text: str) -> list[Span]:
    """Where each tagged or boxed part stands. A tag that never closes runs to the next one."""
    found = list(_TAGGED.finditer(text)) or list(_BOXED.finditer(text))
    if found and not found[-1][2] and not found[-1][1].strip():
        # The reply was cut off as its answer began, unless this tag follows straight on another.
        if len(found) == 1 or _WORD.search(text, found[-2].end(), found[-1].start()):
            raise Unreadable("it ends where its answer should begin")
        found.pop()
    return [match.span(1) for match in found]


def without_tags(text: str) -> str:
    text = _TAGS_AROUND_AN_ARROW.sub(lambda tags: tags[1].center(len(tags[0])), text)
    return _ANY_TAG.sub(lambda tag: "\n".ljust(len(tag[0])), text)


def read_reply(text: str, read: PartReader[T], empty: T | None = None) -> FoundAnswer[T]:
    """Apply `read` to the delimited answer, or to the whole reply if it has none.

    `empty` is what a pair of tags with nothing between them means.
    """
    text = said(text)
    parts, plain = delimited(text), without_tags(text)
    if not parts:
        return read(plain, (0, len(text)))
    parts = _joined(plain, parts)
    removals = [part for part in parts if _REMOVES.search(_label_of(plain, part))]
    parts = [part for part in parts if kind_of_heading(_label_of(plain, part)) not in _SET_ASIDE]
    if not parts:
        raise Unreadable("its tagged answer is only a draft")

    def read_part(part: Span) -> FoundAnswer[T]:
        if plain[slice(*part)].strip() or empty is None:
            return read(plain, part)
        if _reads_otherwise(read, plain, (0, len(plain)), empty):
            raise Unreadable("its tags are empty, and it answers outside them")
        return FoundAnswer(empty, part)

    reading, (start, end) = read_part(parts[-1]), parts[-1]
    if len(parts) > 1:
        between = plain[parts[-2][1] : start]
        overrules = REVISION.search(between) or LAST_WORD.search(between[-80:])
        if not overrules and any(read_part(part).answer != reading.answer for part in parts[:-1]):
            raise Unreadable("it tags more than one answer")
    closed = [part for part in removals if start < part[0] and part[1] < len(plain)]
    if any(_reads_otherwise(read, plain, part, reading.answer) for part in closed):
        raise Unreadable("its later tags may hold what it removes, or what is left")
    tail = plain[end:]
    if _TAKES_BACK.search(tail) or (
        _ANSWERS_AGAIN.search(tail)
        and _reads_otherwise(read, plain, (end, len(plain)), reading.answer)
    ):
        raise Unreadable("it has second thoughts after its tagged answer")
    return reading


def _reads_otherwise(read: PartReader[T], text: str, part: Span, answer: T) -> bool:
    with suppress(Unreadable):
        return read(text, part).answer != answer
    return False


def _joined(text: str, parts: list[Span]) -> list[Span]:
    """Tags with no word between them are one answer: some models tag each line."""
    joined = parts[:1]
    for start, end in parts[1:]:
        if _WORD.search(text, joined[-1][1], start):
            joined.append((start, end))
        else:
            joined[-1] = (joined[-1][0], end)
    return joined


def _label_of(text: str, part: Span) -> str:
    """The few words and colon that stand before a tagged part, if any do."""
    label = _LABEL.search(text[: part[0]][-120:])
    return label[1] if label else ""


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])
