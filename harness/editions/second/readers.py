"""Edition 2's readers. Each gives a `FoundAnswer`, or raises `Unreadable` with its reason."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from harness.chat.found_answer import FoundAnswer, Span, Unreadable
from harness.editions.second.prose.choosing import read_list
from harness.editions.second.prose.delimiters import delimited, read_reply, said, without_tags
from harness.editions.second.prose.edge_grammar import FORWARD, EdgeGrammar
from harness.editions.second.prose.letters import read_letter
from harness.editions.second.prose.masking import masks_for
from harness.editions.second.prose.name_grammar import NameGrammar, OrderGrammar
from harness.editions.wording import Role
from harness.graph import Edge

_NUMBERED_GRAPH = re.compile(
    r"^[^\w\n]*(?:(?:candidate|causal|graph|dag) )+#?\d+\b(?![^\n:]*(?:->|→))[^\n:]*:?[*_]*",
    re.IGNORECASE | re.MULTILINE,
)


def edges_in(text: str, variables: Sequence[str]) -> FoundAnswer[list[Edge]]:
    return read_reply(text, partial(_edges, variables), empty=[])


def _edges(variables: Sequence[str], text: str, part: Span) -> FoundAnswer[list[Edge]]:
    reading = read_list(EdgeGrammar(masks_for(tuple(variables))), text, part)
    if reading.answer and not any(set(edge) <= set(variables) for edge in reading.answer):
        raise Unreadable("none of its edges joins two of the variables")
    return reading


def graphs_in(text: str, variables: Sequence[str], most: int) -> FoundAnswer[list[list[Edge]]]:
    """Each graph stands under a numbered heading, or in tags of its own."""
    text = said(text)
    heads = list(_NUMBERED_GRAPH.finditer(without_tags(text)))
    ends = [*(head.start() for head in heads[1:]), len(text)]
    parts = [(head.end(), end) for head, end in zip(heads, ends, strict=False)]
    parts = parts or delimited(text) or [(0, len(text))]
    if len(parts) > most:
        raise Unreadable("it gives more graphs than were asked for")
    readings = []
    for start, end in parts:
        # A tag that opens just before the next heading belongs to the next graph.
        part = re.sub(r"(?i)<answer>\s*\Z", "", text[start:end])
        with suppress(Unreadable):
            readings.append(edges_in("\n".rjust(start)[:start] + part, variables))
    if not readings:
        raise Unreadable("none of its graphs can be read")
    return FoundAnswer(
        [each.answer for each in readings], (readings[0].span[0], readings[-1].span[1])
    )


def names_in(
    text: str, variables: Sequence[str], subject: str | None, role: Role | None
) -> FoundAnswer[list[str]]:
    grammar = NameGrammar(masks_for(tuple(variables)), subject, role)
    read = partial(read_list, grammar)
    reading: FoundAnswer[list[str]] = read_reply(text, read, empty=[])
    if reading.answer and not set(reading.answer) & set(variables):
        raise Unreadable("it names none of the variables")
    return FoundAnswer(list(dict.fromkeys(reading.answer)), reading.span)


def order_in(text: str, variables: Sequence[str]) -> FoundAnswer[list[str]]:
    reading = read_reply(text, partial(read_list, OrderGrammar(masks_for(tuple(variables)))))
    known = [name for name in reading.answer if name in variables]
    order = list(dict.fromkeys(known))
    if len(order) < len(known) and re.search(FORWARD, text[slice(*reading.span)]):
        raise Unreadable("it lists edges, and no order")
    if 2 * len(order) <= len(variables):
        raise Unreadable("it places no more than half of the variables")
    return FoundAnswer(order, reading.span)


def choice_in(text: str, options: Mapping[str, str]) -> FoundAnswer[str]:
    return read_reply(text, partial(read_letter, options))
