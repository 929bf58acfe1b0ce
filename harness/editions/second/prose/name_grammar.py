"""Variables as items: those that a question asks for, or all of them in a causal order."""

import re
from dataclasses import replace

from harness.editions.second.prose.assertions import ClaimGrammar
from harness.editions.second.prose.cues import DENIAL, words
from harness.editions.second.prose.edge_grammar import ACTIVE, FORWARD, LINK, EdgeGrammar
from harness.editions.second.prose.grammar import SEPARATOR, Grammar, Item
from harness.editions.second.prose.masking import MASK, Masks
from harness.editions.wording import Role

_CAUSED = r"(?:directly )?(?:caused|affected|influenced|determined)"
_UNCAUSED = re.compile(
    rf"(?:\bnot|n['’]t|\bnever|cannot be) {_CAUSED}"
    r"(?: by\b(?: (?:any|of|the|others?|variables?))*)?"
    r"|(?:\bno|without(?: any)?|(?:not|n['’]t) have any) (?:\w+ )?(?:causes?|parents?)"
    r"|\b(?:independent|unaffected|uncaused|exogenous)\b",
    re.IGNORECASE,
)
_ADDS = words(r"also|too|as well|add\w*|plus|includ\w+|belongs?|forg[eo]t\w*|missed|likewise|so is")
_AFFIRMS = re.compile(
    rf"^{MASK} (?:is|are|follows)\b(?!.*{MASK}).*\b(?:another (?:one|effect)|direct)"
)
_OPENER = re.compile(
    r"^(?:(?:(?:based on|among|of|given|from) [\w ]+|so|thus|therefore|hence|in \w+|overall),"
    r"|only|just|I (?:think|believe)(?: that)?|(?:that|this) leaves) ",
    re.IGNORECASE,
)
_EXAMPLES = re.compile(r",? (?:including|such as|not even) .*")
_SMALLEST_SURVEY = 3


class _ListGrammar(Grammar[str]):
    separator = f"{SEPARATOR}|;"

    def unbracket(self, text: str) -> str:
        return re.sub(r"^[\[({]([^\[\](){}]*)[\])}]$", r"\1", text)

    def parse(self, body: str) -> list[tuple[Item[str], str]] | None:
        parts = [part for part in re.split(self.separator, body) if part.strip()]
        named = [(name, part) for part in parts if (name := self.name(part))]
        if len(named) < len(parts) or not parts:
            return None
        return [(Item((name,)), part) for name, part in named]

    def mentions(self, prose: str) -> list[str]:
        return [name for name in self.masks.found(prose) if name != self.subject]

    def asserts(self, prose: str) -> bool:
        return bool(_ADDS.search(prose))


class OrderGrammar(_ListGrammar):
    ordered = True
    separator = rf"{FORWARD}|(?:, )?(?:and )?\bthen\b|{SEPARATOR}|[;<≺](?![-=])"


class NameGrammar(_ListGrammar, ClaimGrammar[str]):
    """`subject` is the variable that was asked about, and `role` what was asked of it."""

    def __init__(self, masks: Masks, subject: str | None, role: Role | None) -> None:
        super().__init__(masks)
        self.subject = subject if subject in masks.names else None
        self._role = role if self.subject else "roots"
        self._edges = EdgeGrammar(masks)

    def items(self, sentence: str) -> list[Item[str]] | None:
        if (opener := _OPENER.match(sentence)) and not DENIAL.search(opener[0]):
            found = super().items(sentence[opener.end() :])
            return found and [replace(item, spoken=True) for item in found]
        if (plain := _EXAMPLES.sub("", sentence)) != sentence and self._says_none(plain):
            return super().items(plain)
        return super().items(sentence)

    def _says_none(self, text: str) -> bool:
        return super()._says_none(re.sub(r" an?(?= )", "", text))

    def parse(self, body: str) -> list[tuple[Item[str], str]] | None:
        if self.subject and (edges := self._edges.parse(body)):
            return self._other_ends(edges)
        found = super().parse(body) or []
        # A reply often repeats the variable that it was asked about.
        return [each for each in found if each[0].values != (self.subject,)] or None

    def asserts(self, prose: str) -> bool:
        about_subject = self.subject in self.masks.found(prose) or re.match("(?i)it ", prose)
        affirmed = _AFFIRMS.search(prose) or (about_subject and LINK.search(prose))
        return super().asserts(prose) or bool(affirmed)

    def reword(self, text: str) -> str:
        text = super().reword(text)
        if self.subject is None:
            text = _UNCAUSED.sub("confirmed", text)
            return re.sub(rf"(?i)\b(?:{_CAUSED} by|depends? on)\b", "excluded:", text)
        subject = self.masks.of(self.subject)
        if self._role == "effects" and subject not in text and not DENIAL.search(text):
            text = re.sub(rf"{_CAUSED} by (?!it\b)(?=\w)", "perhaps ", text)  # By something else.
        effects = rf"{_CAUSED} by {subject}|(?:effects?|children) of {subject}|{subject} {ACTIVE}"
        causes = rf"{subject} is {_CAUSED} by|(?:parents?|{ACTIVE})(?: of)? {subject}"
        other = {"effects": causes, "causes": effects}.get(self._role or "")
        return re.sub(other, "excluded:", text, flags=re.IGNORECASE) if other else text

    def surveys(self, values: list[str]) -> bool:
        others = set(self.masks.names) - {self.subject}
        return len(others) >= _SMALLEST_SURVEY and others <= set(values)

    def _other_ends(
        self, items: list[tuple[Item[tuple[str, str]], str]]
    ) -> list[tuple[Item[str], str]] | None:
        found = []
        for item, source in items:
            effects = tuple(effect for cause, effect in item.values if cause == self.subject)
            causes = tuple(cause for cause, effect in item.values if effect == self.subject)
            either = () if effects and causes else effects or causes
            names = {"effects": effects, "causes": causes}.get(self._role or "", either)
            named = Item(tuple(name for name in names if name != self.subject), spoken=item.spoken)
            if not item.values and re.findall(MASK, source) == [self.masks.of(self.subject or "")]:
                named = replace(named, says_none=True)
            found.append((named, source))
        return found if any(item.values or item.says_none for item, _ in found) else None
