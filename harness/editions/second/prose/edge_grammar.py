"""Edges as items: arrows, chains, pairs in brackets, and plain sentences such as "X causes Y"."""

import re
from itertools import pairwise

from harness.editions.second.prose.assertions import ClaimGrammar
from harness.editions.second.prose.cues import Remark, verdict_of
from harness.editions.second.prose.grammar import NOTE, SEPARATOR, Item
from harness.editions.second.prose.masking import MASK
from harness.graph import Edge

FORWARD = r"[-=–—]{1,3} ?>|[→⟶⇒➔➜➡⟹]|\\(?:long)?[rR]ightarrow|\\to\b"
_BOTH_WAYS = r"<[-=]{1,3}>|[↔⇔⟷]|\\leftrightarrow"
_BACKWARD = r"<[-=]{1,3}|[←⟵⇐]|\\leftarrow"
_ARROW = f"{_BOTH_WAYS}|{_BACKWARD}|{FORWARD}"
_ADVERBS = r"(?:(?:can|also|both|directly|strongly|clearly) )*"
_PASSIVE = (
    rf"(?:is|are) {_ADVERBS}(?:caused|affected|influenced|determined|driven) (?:directly )?by"
    rf"|{_ADVERBS}depends? (?:directly )?on"
)
ACTIVE = (
    rf"{_ADVERBS}(?:(?:cause|affect|influence|determine|impact|drive|increase|raise|reduce|lower)s?"
    r"|(?:lead|contribute)s? (?:directly )?to|ha(?:s|ve) a direct (?:causal )?effect on"
    r"|(?:is|are) (?:a |the )?(?:direct )?causes? of)"
)
LINK = re.compile(rf"\s*({_ARROW}|(?<= )(?:{_PASSIVE}|{ACTIVE})(?= ))\s*", re.IGNORECASE)
_END = r"[^,()\[\]{}<>]+"
_PAIR = re.compile(rf"(?:^|(?<=[\[(,;] )|(?<=[\[(,;]))[(\[]({_END}), ?({_END})[)\]]")
_LABELLED = re.compile(
    rf"\{{?\b(?:cause|source|from) ?: ?([^,;:]+?)(?:[,;| -]+|{FORWARD})+(?:effect|target|to) ?: ?"
    r"([^,;{}()]+)\}?",
    re.IGNORECASE,
)
_WRAPPED = re.compile(rf"(?:^|(?<=[,;] ))\(([^()]*(?:{_ARROW})[^()]*)\)(?=$|[,;])")
_SIDE = rf"{MASK}(?:{SEPARATOR}{MASK})*"
_MENTION = re.compile(
    rf"(?=({MASK}){LINK.pattern}(?:\w+ )?({_SIDE})(?!{LINK.pattern})"
    rf"|({MASK}){LINK.pattern}({MASK}))",
    re.IGNORECASE,
)
_ARROW_AT_A_VARIABLE = re.compile(rf"{MASK} ?(?:{_ARROW})|(?:{_ARROW}) ?{MASK}")


class EdgeGrammar(ClaimGrammar[Edge]):
    grouped = True

    def unbracket(self, text: str) -> str:
        text = _LABELLED.sub(r"\1 -> \2", re.sub(r"^\w+ ?= ?(?=\[)", "", text))
        text = _WRAPPED.sub(r"\1", _PAIR.sub(r"\1 -> \2", text))
        if text.startswith(("[", "{")) and LINK.search(re.split(r"[]}]", text)[0]):
            text = re.sub(r"[]}]", "", text[1:], count=1)
        text = text.rstrip("],; ") if text.count("]") > text.count("[") else text
        # A gloss on a cause, as in "Age (years) -> Weight", is no remark on the edge.
        gloss = rf" ?\(([^()]*)\)(?= ?(?:{_ARROW}))"
        return re.sub(gloss, lambda note: note[0] * (verdict_of(note[1]) is Remark.NO), text)

    def reword(self, text: str) -> str:
        # Unlike an indirect effect, an edge that follows on another is still an edge.
        return super().reword(re.sub(r"(?<=which),? in turn,?(?= )", "", text))

    def parse(self, body: str) -> list[tuple[Item[Edge], str]] | None:
        found = []
        for clause in _clauses(body):
            item = self._chain(clause)
            if item is None:
                return None
            found.append((item, clause))
        return found

    def mentions(self, prose: str) -> list[Edge]:
        edges = []
        for match in _MENTION.finditer(self.unbracket(prose)):
            left, link, right = match.group(1, 2, 3) if match[1] else match.group(5, 6, 7)
            edges += _linked(self.masks.found(left), link, self.masks.found(right))
        pairs = re.findall(rf"[(\[]{MASK}, ?{MASK}[)\]]", prose)
        return edges + [edge for pair in pairs for edge in pairwise(self.masks.found(pair))]

    def is_garbled(self, prose: str) -> bool:
        return bool(_ARROW_AT_A_VARIABLE.search(prose))

    def resembles_item(self, prose: str) -> bool:
        return bool(re.search(_ARROW, prose))

    def _chain(self, clause: str) -> Item[Edge] | None:
        parts = LINK.split(clause)
        sides = [self._side(part) for part in parts[::2]]
        names = [side for side in sides if side is not None]
        if len(sides) < 2 or len(names) < len(sides):
            return None
        spoken = any(not re.fullmatch(_ARROW, link) for link in parts[1::2])
        if spoken and (len(sides) > 2 or not all(set(s) & set(self.masks.names) for s in names)):
            return None
        if [name.lower() for side in names for name in side] == ["cause", "effect"]:
            known = set(names[0] + names[1]) <= set(self.masks.names)
            names = names if known else [[], []]  # The form that was asked for, repeated.
        edges = [
            edge
            for (left, right), link in zip(pairwise(names), parts[1::2], strict=True)
            for edge in _linked(left, link, right)
        ]
        return Item(tuple(edges), spoken=spoken)

    def _side(self, text: str) -> list[str] | None:
        if re.sub(NOTE, "", text).strip().lower() in ("none", "nothing", "") and text.strip():
            return []
        parts = re.split(SEPARATOR, text.strip("{} "))
        names = [name for part in parts if (name := self.name(part))]
        # In "X -> Y, nonsense", the last word is a remark.
        stray = any(name not in self.masks.names and name.islower() for name in names[1:])
        return names if len(names) == len(parts) and not stray else None


def _clauses(body: str) -> list[str]:
    """In "A -> B, C, D -> E", the second clause starts at D."""
    clauses = []
    for stretch in body.split(";"):
        pieces = re.split(f"({SEPARATOR})", stretch)
        clauses.append(pieces[0])
        for separator, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            if LINK.search(piece) and LINK.search(clauses[-1]):
                clauses.append(piece)
            else:
                clauses[-1] += separator + piece
    return [clause.strip() for clause in clauses if clause.strip()]


def _linked(left: list[str], link: str, right: list[str]) -> list[Edge]:
    forward = [(cause, effect) for cause in left for effect in right]
    backward = [(effect, cause) for cause, effect in forward]
    if re.fullmatch(_BOTH_WAYS, link):
        return forward + backward
    return backward if re.fullmatch(f"{_BACKWARD}|{_PASSIVE}", link, re.IGNORECASE) else forward
