"""Choose the block that is the answer, and refuse if anything else in the reply disputes it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from harness.chat.found_answer import FoundAnswer, Span, Unreadable
from harness.editions.second.prose import cues
from harness.editions.second.prose.blocks import Block, Outline, verdict_on
from harness.editions.second.prose.cues import Heading, Remark, words
from harness.editions.second.prose.grammar import Grammar, Item, V
from harness.editions.second.prose.masking import MASK
from harness.editions.second.prose.statements import Statement, statements

_CLAUSE_END = re.compile(r";|,? \b(?:but|while|whereas|however|and (?=I |\w+ed\b))", re.IGNORECASE)
_POINTS_BACK = words(
    r"^(?:\w+, )?(?:this|that|these|those|it)(?: \w+)?(?: is| are| was| were|['’]s)",
    r"the (?:last|first|second|third|fourth|fifth|latter|former|final)(?! (?:graph|list|ans))",
    "above",
    r"(?:edge|item|number|line|relation|no\.) ?#?\d+|#\d+|^(?:ignore|disregard|remove|drop)",
)
_ADDED = words("^added|^new")
_THE_REST = words(f"rest|remain\\w*|others?|{MASK}")
_OFFERS = words("(?:also|too|could|might|may) (?:be )?(?:add|include)(?:e?d)?")
_STARTS_OVER = words("(?:(?:redo|rewrite) (?:it|this|that)|try again|start over)(?=:?$)")
_NONE_AFTER_ALL = words(
    r"^(?:but|however|yet|still|so|thus|therefore)\b.*\b(?:none of (?:them|these|the(?! other))"
    r"|no (?:direct |causal )*(?:variable|edge|relation|relationship|effect|link)s?)"
)
_ANSWERING = (Heading.FINAL, Heading.CONCLUDING, Heading.PLAIN)


def read_list(grammar: Grammar[V], text: str, part: Span) -> FoundAnswer[list[V]]:
    """The values of the one block in this part of the reply that answers."""
    outline = Outline(statements(text, part, grammar.masks), grammar)
    if not grammar.ordered:
        _set_aside_what_is_redone(outline)
    chosen = _choose(outline, grammar)
    answer = _accepted(chosen, grammar)
    if chosen.restated and part == (0, len(text)):  # In tags, all paragraphs are one answer.
        raise Unreadable("it holds lists that disagree")
    for block in outline.blocks:
        if block is not chosen and _disputes(block, chosen, answer, grammar):
            raise Unreadable("it holds lists that disagree")
    if any(_is_stray_entry(each, chosen, text, grammar) for each in outline.prose):
        raise Unreadable("an entry of its list cannot be read")
    for comment, after in _comments(outline, chosen, grammar):
        if _casts_doubt(comment, after, chosen, answer, grammar):
            raise Unreadable("its comments add to its list, or take from it")
    return FoundAnswer(answer, chosen.span)


def _set_aside_what_is_redone(outline: Outline[V]) -> None:
    """A list is a draft if the reply starts over. A shorter one after it may only mend a part."""
    restarts = [each.span for each in outline.prose if _STARTS_OVER.search(each.text)]
    for block, following in pairwise(outline.blocks):
        redone = any(block.span < span < following.span for span in restarts)
        if redone and len(following.values) >= len(block.values):
            block.kind = Heading.DRAFT


def _choose(outline: Outline[V], grammar: Grammar[V]) -> Block[V]:
    standing = [
        block
        for block in outline.blocks
        if block.kind in _ANSWERING
        and any(
            item.says_none or (item.values and (block.last.listed or not _is_no(item, grammar)))
            for item in block.items
        )
    ]
    if not standing:
        raise Unreadable("it states no answer")
    finals = [block for block in standing if block.kind is Heading.FINAL]
    concluding = [block for block in standing if block.kind is Heading.CONCLUDING]
    if not finals:
        return concluding[-1] if concluding else min(standing, key=lambda b: (not b.bare, b.spoken))
    last = finals[-1]
    if len(finals) > 1 and not _same(finals[-2].values, last.values, grammar):
        between = (s.text for s in outline.prose if finals[-2].span < s.span <= last.span)
        if not cues.LAST_WORD.search(last.heading) and not any(map(cues.REVISION.search, between)):
            raise Unreadable("it gives more than one answer")
    return last


def _accepted(block: Block[V], grammar: Grammar[V]) -> list[V]:
    """The block's values, without those that their own remarks reject."""
    verdicts = [verdict_on(item, grammar) for item in block.items]
    if Remark.AGAINST in verdicts:
        all_judged = set(verdicts) - {Remark.NO, Remark.AGAINST} == {Remark.YES}
        meant = Remark.NO if all_judged else Remark.UNSURE
        verdicts = [meant if verdict is Remark.AGAINST else verdict for verdict in verdicts]
    given = set(verdicts)
    judged = list(zip(block.items, verdicts, strict=True))
    kept = [item for item, verdict in judged if verdict is not Remark.NO]
    dropped = [item for item, verdict in judged if verdict is Remark.NO]
    values = [value for item in kept for value in item.values]
    rejected = {value for item in dropped for value in item.values}
    # An opaque remark on some items only, or beside verdicts, may be a verdict itself.
    singled_out = Remark.OPAQUE in given and given - {Remark.OPAQUE, Remark.EXPLAINS}
    unjudged = Remark.EXPLAINS in given and {Remark.YES, Remark.NO} <= given
    survey = given <= {Remark.OPAQUE, Remark.EXPLAINS} and grammar.surveys(values)
    # In "X -> Y, Z (wrong)", the remark may be about one edge or about both.
    spread = any(len(item.values) > 1 for item in dropped)
    if (
        Remark.UNSURE in given
        or singled_out
        or unjudged
        or survey
        or spread
        or rejected & set(values)
    ):
        raise Unreadable("a remark leaves an item in doubt")
    if any(re.search(MASK, text) or not cues.DENIAL.search(text) for text in block.intruders):
        raise Unreadable("an entry of its list cannot be read")
    says_none = any(item.says_none for item in kept)
    if says_none and values:
        raise Unreadable('it says "none" beside its list')
    edits = all(any(map(_ADDED.search, item.remarks)) for item in kept)
    everything_denied = not values and grammar.surveys(list(rejected))
    if not says_none and not everything_denied and (not values or edits):
        raise Unreadable("it lists only changes, or only what it rejects")
    return values


def _is_stray_entry(line: Statement, chosen: Block[V], text: str, grammar: Grammar[V]) -> bool:
    """Whether a line that touches a list without bullets may be one more of its entries."""
    if chosen.last.listed or chosen.spoken or line.titled or not line.opens_line:
        return False
    earlier, later = sorted((line.span, chosen.span))
    touches = text.count("\n", earlier[1], later[0]) <= 1
    is_heading = line.text == chosen.heading or line.text.endswith(":")
    return touches and not is_heading and grammar.resembles_item(line.text)


def _disputes(block: Block[V], chosen: Block[V], answer: list[V], grammar: Grammar[V]) -> bool:
    if block.kind is Heading.DRAFT or (block.span < chosen.span and _overrules(chosen, block)):
        return False
    if block.kind is Heading.REJECTED:
        return bool(set(block.values) & set(answer))
    denied = {value for item in block.items if _is_no(item, grammar) for value in item.values}
    claimed = [value for value in block.values if value not in denied]
    if denied & set(answer):
        return True
    if block.spoken and not grammar.ordered and not chosen.spoken:
        # As in prose, a sentence that goes on to deny something puts nothing forward.
        stated = [item for item in block.items if not cues.DENIAL.search(" ".join(item.remarks))]
        claimed = [value for item in stated for value in item.values]
    if block.kind not in _ANSWERING:
        return not set(claimed) <= set(answer) or (
            block.kind is Heading.UNSURE and block.span > chosen.span and bool(claimed)
        )
    if any(item.says_none for item in block.items):
        return bool(answer or claimed)
    # A list with reasons may explain a part of the answer. A bare one is another answer.
    if block.bare and claimed:
        return not _same(claimed, answer, grammar)
    return not set(claimed) <= set(answer)


def _overrules(chosen: Block[V], earlier: Block[V]) -> bool:
    return chosen.kind is Heading.FINAL or (chosen.kind is Heading.CONCLUDING and not earlier.bare)


def _comments(
    outline: Outline[V], chosen: Block[V], grammar: Grammar[V]
) -> Iterator[tuple[str, bool]]:
    """Each sentence that could bear on the answer, and whether it comes after its start."""
    # "Here is my graph" supersedes the talk that led up to it.
    introduced = grammar.grouped and cues.INTRODUCES.search(chosen.heading)
    whole = introduced and not chosen.spoken and not _THE_REST.search(chosen.heading)
    for statement in outline.prose:
        after = statement.span[0] > chosen.span[0]
        if after or (chosen.kind is Heading.PLAIN and not whole):
            yield statement.text, after
    if grammar.grouped:
        for item in chosen.items:
            if not _is_no(item, grammar):
                yield from ((remark, False) for remark in item.remarks if grammar.mentions(remark))


def _casts_doubt(
    sentence: str, after: bool, chosen: Block[V], answer: list[V], grammar: Grammar[V]
) -> bool:
    if after and cues.REVISION.search(sentence):
        return True
    names_none = not set(grammar.masks.found(sentence)) - {grammar.subject}
    if after and answer and names_none and _NONE_AFTER_ALL.search(sentence):
        return True
    for clause in map(str.strip, _CLAUSE_END.split(sentence)):
        mentioned = set(grammar.mentions(clause))
        reworded = grammar.reword(clause)
        denies = cues.DENIAL.search(reworded) or (after and cues.REVERSAL.search(clause))
        explained = denies or cues.DRAFT.search(clause) or cues.REVERSAL.search(reworded)
        if mentioned and mentioned <= set(answer):
            if denies and not grammar.ordered:
                return True
        elif mentioned:
            asserted = grammar.asserts(clause) or chosen.spoken
            offered = after and not denies and not grammar.ordered and _OFFERS.search(clause)
            if (asserted and not explained) or offered or cues.OVERSIGHT.search(clause):
                return True
        elif grammar.is_garbled(clause) and not explained:
            return True  # An item, one end of which cannot be read.
        elif after and denies and _POINTS_BACK.search(clause) and answer:
            return True
        elif chosen.spoken and grammar.grouped and re.search(MASK, clause) and not explained:
            return True  # One more edge, perhaps, in words that are not known here.
    return False


def _is_no(item: Item[V], grammar: Grammar[V]) -> bool:
    return verdict_on(item, grammar) is Remark.NO


def _same(first: list[V], second: list[V], grammar: Grammar[V]) -> bool:
    return first == second if grammar.ordered else set(first) == set(second)
