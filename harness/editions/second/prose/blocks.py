"""Group a reply's sentences into blocks of items, each with the kind of its heading."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Generic

from harness.chat.found_answer import Span
from harness.editions.second.prose.cues import (
    CAUTION,
    REVISION,
    Heading,
    Remark,
    kind_of_heading,
    words,
)
from harness.editions.second.prose.grammar import Grammar, Item, V
from harness.editions.second.prose.masking import MASK
from harness.editions.second.prose.statements import Statement

_LEAD_IN = re.compile(
    r"^(.*?): (.+)|^(.*\b(?:answer|variables?|effects?|causes?|roots?|ones|order|graph|edges"
    r"|relation\w*)\b.*? (?:is|are|include)) (.+)",
    re.IGNORECASE,
)
_ANNOUNCES = words("following|follows|below|here (?:is|are)|here['’]s")
_NAMES_AN_ANSWER = words(
    r"(?:graph|dag|edge|relation|link|caus|effect|affect|variable|name|root|order|list|result|output"
    r"|solution|structure|network|direct|depend|child|parent|expla|reason|justif|rationale)\w*",
    f"here|follow\\w*|they are|confirmed|json|response|kept|keep|retained|accepted|included|{MASK}",
)
_DENIES_A_LINK = re.compile(
    rf"^{MASK} (?:(?:does not|doesn['’]t|cannot) (?:directly )?\w+|-?/->|↛) {MASK}$"
)
_END = re.compile(r"(?:^(?i:end(?: of (?:the )?list)?)|[ ,]+END)$")
_MOST_WORDS_IN_A_BARE_HEADING = 4
_SET_ASIDE = (Heading.REJECTED, Heading.DRAFT, Heading.PARTIAL, Heading.UNSURE)


@dataclass
class Block(Generic[V]):
    kind: Heading
    heading: str
    span: Span
    last: Statement
    items: list[Item[V]] = field(default_factory=list)
    intruders: list[str] = field(default_factory=list)
    """Entries of the same list that are no items."""
    earlier: set[V] = field(default_factory=set)
    """The values before its last blank line."""
    restated: bool = False
    """Whether a later paragraph repeats one of those, and so may be a list of its own."""

    @property
    def values(self) -> list[V]:
        return [value for item in self.items for value in item.values]

    @property
    def spoken(self) -> bool:
        return all(item.spoken for item in self.items)

    @property
    def bare(self) -> bool:
        return not self.spoken and not all(item.remarks for item in self.items)


class Outline(Generic[V]):
    """`blocks` holds the lists, and `prose` every sentence that is no item."""

    def __init__(self, statements: Iterable[Statement], grammar: Grammar[V]) -> None:
        self.blocks: list[Block[V]] = []
        self.prose: list[Statement] = []
        self._grammar = grammar
        self._open: Block[V] | None = None
        self._heading: tuple[Heading, str] | None = None
        self._interrupted = False
        for statement in statements:
            text, ended = _END.subn("", statement.text)
            if text:
                self._take(replace(statement, text=text))
            if ended:
                self._open = None

    def _take(self, statement: Statement) -> None:
        text, block = statement.text, self._open
        if block and self._is_remark(statement, block):
            item = block.items[-1]
            block.items[-1] = replace(item, remarks=(*item.remarks, text))
        elif not text.endswith(":") and (items := self._items(text, statement)):
            self._add(statement, items)
        elif (lead := _LEAD_IN.match(text)) and (
            items := self._items(lead[2] or lead[4], statement)
        ):
            self._head(replace(statement, text=lead[1] or lead[3] or ""))
            self._add(statement, [replace(i, spoken=i.spoken or bool(lead[3])) for i in items])
            if self.blocks[-1].kind in _SET_ASIDE:
                self._open = None
        elif self._is_heading(statement):
            self._head(statement)
        else:
            self.prose.append(statement)
            if block and statement.listed and statement.marker == block.last.marker:
                if _DENIES_A_LINK.search(text):
                    return
                block.intruders.append(text)
            elif statement.listed and not block:
                self._add(statement, [])
                self.blocks[-1].intruders.append(text)
            elif CAUTION.search(text) or not (block and block.last.listed):
                self._interrupted = True

    def _items(self, text: str, statement: Statement) -> list[Item[V]] | None:
        """A few words with no variable among them are taken for a name only in a list."""
        items = self._grammar.items(text)
        if items and not re.search(MASK, text) and not items[0].says_none:
            return items if statement.listed or self._grammar.grouped else None
        return items

    def _is_remark(self, statement: Statement, block: Block[V]) -> bool:
        last = block.last
        if not block.items or not last.listed or self._interrupted:
            return False
        if statement.opens_line:
            return statement.indent > last.indent + 1 and not self._is_sibling(statement)
        follows = statement.number == last.number and statement.span[0] > last.span[0]
        return follows and statement.marker == last.marker and not self._is_sibling(statement)

    def _is_sibling(self, statement: Statement) -> bool:
        items = self._grammar.items(statement.text) if self._grammar.grouped else None
        return bool(items and items[0].values and not items[0].spoken)

    def _is_heading(self, statement: Statement) -> bool:
        text = statement.text
        if text.endswith(":") or statement.titled or _ANNOUNCES.search(text):
            return True
        if statement.listed:
            return bool(re.fullmatch(MASK, text))
        if REVISION.match(text) and not self._grammar.ordered:
            return False  # "Wait, that is wrong" is about what came before.
        short = text.count(" ") < _MOST_WORDS_IN_A_BARE_HEADING and not re.search(MASK, text)
        return short and statement.opens_line and kind_of_heading(text) is not Heading.PLAIN

    def _head(self, statement: Statement) -> None:
        self.prose.append(statement)
        text = self._grammar.reword(statement.text)
        kind = kind_of_heading(text)
        if kind is Heading.PLAIN and set(self._grammar.masks.found(text)) - {self._grammar.subject}:
            if self._grammar.grouped and self._open and not self._interrupted:
                self._open.last = replace(self._open.last, number=None)
                return
            kind = kind if self._grammar.grouped else Heading.UNSURE
        elif kind is Heading.PLAIN and not _NAMES_AN_ANSWER.search(text):
            kind = Heading.UNSURE
        # A plain heading straight under another keeps the kind of the first.
        if kind is not Heading.PLAIN or not self._heading or self._heading[0] is Heading.UNSURE:
            self._heading = (kind, text)
        self._open = None

    def _add(self, statement: Statement, items: list[Item[V]]) -> None:
        block = self._open
        if not block or not self._continues(block, statement, items):
            kind, heading = self._heading or (Heading.PLAIN, "")
            # It may or may not still stand under the heading that set the last block aside.
            if block and block.kind in _SET_ASIDE and block.last.marker == statement.marker:
                kind = Heading.UNSURE
            block = self._open = Block(kind, heading, statement.span, statement)
            self.blocks.append(block)
        if statement.after_gap:
            block.earlier = set(block.values)
        block.restated |= any(value in block.earlier for item in items for value in item.values)
        block.items += items
        block.span, block.last = (block.span[0], statement.span[1]), statement
        self._heading, self._interrupted = None, False

    def _continues(self, block: Block[V], statement: Statement, items: list[Item[V]]) -> bool:
        last = block.last
        if statement.marker != last.marker:
            return False
        if statement.number is not None and last.number is not None and statement.opens_line:
            adjacent = not statement.after_gap and not self._interrupted
            return statement.number > last.number or (statement.number == last.number and adjacent)
        if self._interrupted:
            return False
        if statement.listed and not statement.after_gap:
            return True
        if not statement.listed and block.items and items[0].spoken != block.items[-1].spoken:
            return False
        if not statement.after_gap:
            return True
        repeats = any(value in block.values for item in items for value in item.values)
        return not repeats and (statement.listed or block.kind not in _SET_ASIDE)


def verdict_on(item: Item[V], grammar: Grammar[V]) -> Remark | None:
    """What an item's remarks come to together. None if it has none."""
    verdicts = [grammar.judge(remark) for remark in item.remarks]
    if Remark.NO in verdicts:
        # A first "no" stands, whatever reasons follow. A later one may be about something else.
        clear = Remark.YES not in verdicts and (
            verdicts[0] is Remark.NO or Remark.UNSURE not in verdicts
        )
        return Remark.NO if clear else Remark.UNSURE
    if Remark.AGAINST in verdicts:
        return Remark.UNSURE if {Remark.YES, Remark.UNSURE} & set(verdicts) else Remark.AGAINST
    ranked = (Remark.UNSURE, Remark.YES, Remark.EXPLAINS, Remark.OPAQUE)
    return next((verdict for verdict in ranked if verdict in verdicts), None)
