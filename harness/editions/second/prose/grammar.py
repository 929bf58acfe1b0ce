"""What makes a sentence an item of an answer: the whole of it must have the answer's shape."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic, TypeVar

from harness.editions.second.prose.cues import (
    CAUTION,
    DENIAL,
    THROWN_OUT,
    Remark,
    verdict_of,
    words,
)
from harness.editions.second.prose.masking import MASK, Masks

V = TypeVar("V")

SEPARATOR = r"\s*(?:,\s*and\b|[,&+]|\band\b)\s*"
NOTE = "[\U00100000-\U0010fffd]"
"""Stands for a remark in brackets while the rest is parsed."""
_FIRST_NOTE = 0x100000
_BRACKETED = re.compile(r"\s*(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\])")
_COPULA = r"(?:is|are|was|were|should|must)\b"
_REMARK_OPENS = re.compile(
    r"[:;,]|\s(?:[-–—]+\s|#|//)|—|\s(?=(?:because|since|as|via|through|due to|which|by)\b)"
    rf"|\s(?=(?P<verb>{_COPULA}))"
)
_LIST_GOES_ON = re.compile(
    rf",(?! (?:because|since|as|via|through|which|not)\b)[^:;]*,(?: and)? {MASK}(?:,|$)"
)
_MOST_CUTS = 40
_QUALIFIER = (
    "the|an?|high(?:er)?|low(?:er)?|increased|decreased|reduced|poor|older|variable|node"
    "|levels?|status|results?|risk|gain|loss|both"
)
_KNOWN = re.compile(rf"(?:(?:{_QUALIFIER}) )*({MASK})(?: (?:{_QUALIFIER}))*", re.IGNORECASE)
_PROSE = words(
    r"is|are|was|were|be|has|have|do|does|can|may|will|would|it|this|that|these|they|there|here",
    r"the|as|because|since|which|so|then|also|too|yes|etc|end|answer|sure|okay|\w{4,}ly",
)
_NONE = re.compile(
    rf"(?:(?:there (?:is|are) )?(?:none|nothing|no(?= ))|{MASK} (?:(?:has|causes|affects) (?:no"
    r"|none|nothing)|(?:does not|doesn['’]t) (?=.*\bany)|is not (?=.*\bany)))"
    r"(?: ?\b(?:of|the|these|them|above|other|others|listed|given|remaining|mentioned|"
    r"any|anything|else|direct|directly"
    r"|causal|variables?|edges?|relations?|relationships?|links?|effects?|causes?|caused|affects?"
    rf"|affected|roots?|is|are|by|on|among|between|exist|found|here|in|this|list"
    rf"|confirmed)\b| {MASK})*",
    re.IGNORECASE,
)
_BUT_NOT = re.compile(rf"(?:,? but|,| \() ?not {MASK}(?:,?(?: or| and| but)?(?: not)? {MASK})*\)?$")
_EXCEPTION = words("except|but|besides|apart|other than|aside|save|unless|maybe|perhaps")
_NAME_SHAPE = re.compile(r"\w[\w/'’.%-]*(?: \w[\w/'’.%-]*)*")
_MOST_WORDS_IN_A_NAME = 5


@dataclass(frozen=True)
class Item(Generic[V]):
    values: tuple[V, ...]
    remarks: tuple[str, ...] = ()
    spoken: bool = False
    """Whether it is a sentence, which may be a comment on a list."""
    says_none: bool = False


class Grammar(ABC, Generic[V]):
    ordered = False
    grouped = False
    """Whether one list may run on under headings that name variables."""
    subject: str | None = None

    def __init__(self, masks: Masks) -> None:
        self.masks = masks

    @abstractmethod
    def parse(self, body: str) -> list[tuple[Item[V], str]] | None:
        """Each item in `body` with the text that it came from, if `body` is nothing but items."""

    @abstractmethod
    def mentions(self, prose: str) -> list[V]:
        """The values that a clause speaks of."""

    def asserts(self, prose: str) -> bool:
        """Whether a clause that no cue explains puts forward what it mentions."""
        return True

    def is_garbled(self, prose: str) -> bool:
        """Whether a clause that mentions no value is still meant as an item."""
        return False

    def resembles_item(self, prose: str) -> bool:
        """Whether a sentence that names no variable has the shape of an item all the same."""
        words_only = re.sub(r"(?i)\bthe\b", "", prose)
        return bool(_NAME_SHAPE.fullmatch(prose)) and not (
            _PROSE.search(words_only) or CAUTION.search(prose)
        )

    def unbracket(self, text: str) -> str:
        """`text` without the brackets that are the answer's own."""
        return text

    def reword(self, text: str) -> str:
        """A heading or a remark, with the words of the question turned into plain cues."""
        return text

    def judge(self, remark: str) -> Remark:
        """What a remark says of the item beside it."""
        return verdict_of(remark)

    def surveys(self, values: list[V]) -> bool:
        """Whether comments on all these values are a walk through the question, and no answer."""
        return False

    def items(self, sentence: str) -> list[Item[V]] | None:
        """The items, if the sentence holds nothing but them and remarks on them."""
        if (thrown := THROWN_OUT.match(sentence)) and sentence[thrown.end() :].startswith(" "):
            rest = sentence[thrown.end() + 1 :]
            if not THROWN_OUT.match(rest) and (found := self.items(rest)):
                return [replace(item, remarks=("rejected",)) for item in found]
        if re.fullmatch(r"\[\s*\]|\{\s*\}|∅|n/a|\(none\)|\[none\]", sentence, re.IGNORECASE):
            return [Item((), says_none=True)]
        if denied := _BUT_NOT.search(sentence):
            found = self.items(sentence[: denied.start()])
            stated = {value for item in found or () for value in item.values}
            return found if stated.isdisjoint(self.mentions(denied[0])) else None
        notes: list[str] = []

        def lift(match: re.Match[str]) -> str:
            notes.append(match[1] or match[2] or "")
            return chr(_FIRST_NOTE + len(notes) - 1)

        def notes_in(text: str) -> tuple[str, ...]:
            return tuple(notes[ord(note) - _FIRST_NOTE] for note in re.findall(NOTE, text))

        text = _BRACKETED.sub(lift, self.unbracket(re.sub(NOTE, "", sentence))).strip(" ,;")
        for body, rest in self._cuts(text):
            remark = re.sub(NOTE, lambda note: f" ({notes_in(note[0])[0]})", rest)
            bare = re.sub(NOTE, "", body).strip()
            if self._says_none(bare):
                if re.match(rf"{_COPULA}|by\b", rest):
                    return None  # As in "No edges were removed".
                comment = " ".join([remark, *notes])
                names = set(self.masks.found(comment)) - {self.subject}
                doubted = _EXCEPTION.search(comment) or (names and not DENIAL.search(comment))
                return [Item((), ("?",) * bool(doubted), " " in bare, says_none=True)]
            is_label = not re.search(MASK, body) and re.search(MASK, rest)
            if not is_label and (parsed := self.parse(body)):
                found = [replace(item, remarks=notes_in(source)) for item, source in parsed]
                if remark and len(found) > 1 and self.judge(remark) is Remark.NO:
                    remark = "?"  # It may be about the last item, or about all.
                found[-1] = replace(found[-1], remarks=found[-1].remarks + (remark,) * bool(remark))
                return found
        return None

    def name(self, text: str) -> str | None:
        """The variable that `text` names, or else `text` itself if it could be a name."""
        text = re.sub(NOTE, "", text).strip()
        if known := _KNOWN.fullmatch(text):
            return self.masks.found(known[1])[0]
        shaped = _NAME_SHAPE.fullmatch(text)
        wordy = text.count(" ") >= _MOST_WORDS_IN_A_NAME or _PROSE.search(text)
        return text if shaped and not wordy and not CAUTION.search(text) else None

    def _cuts(self, text: str) -> Iterator[tuple[str, str]]:
        """Each way to split `text` into items and a closing remark, the longest items first."""
        yield text, ""
        for cut in reversed(list(islice(_REMARK_OPENS.finditer(text), _MOST_CUTS))):
            if _LIST_GOES_ON.match(text, cut.start()):
                continue
            rest = text[cut.end() :].strip()
            # "Diet is a choice" is prose. "Diet is not affected" gives a verdict.
            if not cut["verb"] or self.judge(rest) in (Remark.YES, Remark.NO):
                yield text[: cut.start()], rest

    def _says_none(self, text: str) -> bool:
        others = set(self.masks.found(text)) - {self.subject}
        return not others and bool(_NONE.fullmatch(self.reword(text).strip()))
