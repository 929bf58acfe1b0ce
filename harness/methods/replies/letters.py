"""Read the answer to a multiple-choice question: the one option that the reply stands by."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum

from harness.llm.readings import Span
from harness.methods.replies import cues
from harness.methods.replies.cues import Heading, stance_of, words
from harness.methods.replies.found_answer import FoundAnswer, Unreadable
from harness.methods.replies.masking import MASK, masks_for
from harness.methods.replies.statements import statements

_NOUN = "(?:option|choice|statement|answer|letter)"
# A capital that a word follows may be the article, or a variable.
_LETTER = (
    r"(?<![\w'’/-])[(\[]?(?P<letter>(?-i:[A-Z]))[)\]]?(?![\w'’/-])"
    r"(?! (?!(?:is|was|seems|would|because|since|as|and|or)\b)(?-i:[a-z]))"
)
_OPTION = rf"(?:(?:{_NOUN} )?{_LETTER}(?:[.:,)]? ?[-–—(]? ?(?P<said>{MASK})\)?)?|(?P<only>{MASK}))"
_OPENS = re.compile(rf"{_OPTION}(?P<rest>$|[:.,;]? ?[-–—(:] ?.*|[,;]? .*)", re.IGNORECASE)
_DECLARES = re.compile(
    r"(?:\b(?:answer|choice|option|statement|relationship|conclusion|verdict|one|likely|likeliest)"
    r"(?: \w+){0,4}?(?: is:?| would be| must be|:| ?[-–—=])"
    r"|\b(?:I|we)(?:['’](?:d|ll)| would| will)? (?:choose|pick|select|go with|say|answer)"
    r"|\bsettled? on"
    r"|\b(?:so|thus|therefore|hence|leaves|leaving),?(?: it(?: is|['’]s| must be))?"
    r"|(?:^|(?<=, ))it(?: is|['’]s))"
    rf" (?:(?:clearly|therefore|most likely|that) )?{_OPTION}(?P<rest>$|[,;:)]? .*|[,;:)].*)",
    re.IGNORECASE,
)
_PRAISED = re.compile(
    r",? (?:is|seems) (?:clearly |therefore )?(?:the |my )?"
    r"(?:correct|right|best|true|answer|likeliest|(?:most|more) (?:likely|plausible))",
    re.IGNORECASE,
)
_DISMISSED = re.compile(
    r"(?:^\W*(?:which )?|[:(–—] ?|- "
    r"|\b(?:this|that|it|which)(?: one| option)? )(?:(?:is|seems|was) )?"
    rf"(?:\w+ly |very )?(?:{cues.UNTRUE}|unlikely|far-fetched|rejected"
    r"|ruled out|no\W*$|less \w+|least \w+"
    r"|(?:not|isn['’]t) (?:the )?(?:correct|right|likely|plausible|possible|true|answer))",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r" (?!because|since|as\b|or\b|[-–—(])")
_SUPPOSES = words(r"if|unless|suppos\w+|assum\w+|whether|otherwise|were|least|worst|second|other")
_WAVERS = re.compile(rf"^\W*(?:or|and|but|maybe|perhaps|possibly)\b|^\W*{_LETTER}(?! is)|\?", re.I)
_FAVOURS = words(
    r"likely|likelier|plausible|possible|correct|right|true|better|best|prefer\w*|instead|also",
    r"or|equally|go with|choose|pick|switch\w*|change\w* (?:\w+ )?to",
)
_UNFAVOURED = words("less|least")
_LONGEST_OPENING = 2


class _Force(IntEnum):
    DISMISSED = 0
    QUOTED = 1
    """An option that opens a sentence, as it may when a reply goes through them all."""
    DECLARED = 2


@dataclass(frozen=True)
class _Claim:
    letter: str
    force: _Force
    at: int


def read_letter(options: Mapping[str, str], text: str, part: Span) -> FoundAnswer[str]:
    alone = re.fullmatch(r"\W*(?:(?i:(?:the )?answer(?: is)?)\W+)?(\w)\W*", text[slice(*part)])
    if alone and alone[1].upper() in options and "?" not in alone[0]:
        return FoundAnswer(alone[1].upper(), (part[0] + alone.start(1), part[0] + alone.end(1)))
    reply = _Reply(options, text, part)
    claims = list(reply.claims())
    chosen = reply.choose(claims)
    if any(c.letter == chosen.letter and not c.force and c.at >= chosen.at for c in claims):
        raise Unreadable("it rejects the option that it gives")
    reply.check_the_rest(chosen, claims)
    return FoundAnswer(chosen.letter, reply.sentences[chosen.at].span)


class _Reply:
    def __init__(self, options: Mapping[str, str], text: str, part: Span) -> None:
        self._options = options
        self._letters = {
            spelling: letter for letter, said in options.items() for spelling in _spellings(said)
        }
        self._masks = masks_for(tuple(self._letters))
        self.sentences = list(statements(text, part, self._masks))

    def claims(self) -> Iterator[_Claim]:
        stance = Heading.PLAIN
        for at, sentence in enumerate(self.sentences):
            claim = self._claim(at, sentence.text, stance)
            if claim and stance is Heading.REJECTED:
                yield _Claim(claim.letter, _Force.DISMISSED, at)
            elif claim and stance not in (Heading.DRAFT, Heading.UNSURE):
                yield claim
            if sentence.text.endswith(":") or (sentence.titled and not claim):
                declares = self._claim(at, f"{sentence.text} {next(iter(self._options))}", stance)
                is_lead_in = declares and declares.force is _Force.DECLARED and not claim
                stance = Heading.FINAL if is_lead_in else stance_of(sentence.text)
            elif not (claim and sentence.listed):
                stance = Heading.PLAIN

    def choose(self, claims: list[_Claim]) -> _Claim:
        strongest = max((claim.force for claim in claims), default=_Force.DISMISSED)
        dismissed = {claim.letter for claim in claims if not claim.force}
        rivals = [claim for claim in claims if claim.force == strongest]
        if strongest is _Force.QUOTED:
            rivals = [claim for claim in rivals if claim.letter not in dismissed]
        if not strongest or not rivals:
            raise Unreadable("it chooses no option")
        last = rivals[-1]
        if others := [claim.at for claim in rivals if claim.letter != last.letter]:
            between = [each.text for each in self.sentences[others[-1] + 1 : last.at + 1]]
            final = cues.LAST_WORD.search(" ".join(between[-2:]))
            if strongest is _Force.QUOTED or not (final or any(map(cues.REVISION.search, between))):
                raise Unreadable("it gives more than one option")
            return last
        if strongest is _Force.DECLARED:
            return last
        # In the middle of a discussion, an option may be only the one under examination.
        prominent = rivals[0].at < _LONGEST_OPENING or last.at == len(self.sentences) - 1
        if not prominent and len(dismissed) < len(self._options) - 1:
            raise Unreadable("it discusses an option without choosing it")
        return rivals[0]

    def check_the_rest(self, chosen: _Claim, claims: list[_Claim]) -> None:
        """Refuse if a later sentence has second thoughts, or speaks for another option."""
        quoted = [c for c in claims if c.force is not _Force.DECLARED and c.at > chosen.at]
        later = enumerate(self.sentences[chosen.at + 1 :], chosen.at + 1)
        heads = {at: head["letter"] for at, s in later if (head := _OPENS.match(s.text))}
        surveyed = set(heads) if len(set(heads.values()) - {None}) > 1 else set()
        rival = {c.at for c in quoted if c.force and c.letter != chosen.letter} - surveyed
        for at in range(0 if chosen.force is _Force.QUOTED else chosen.at, len(self.sentences)):
            text = self.sentences[at].text
            others = self._mentioned(text) - {chosen.letter}
            against = any(cue.search(text) for cue in (cues.DENIAL, cues.DRAFT, _UNFAVOURED))
            turned = chosen.force is _Force.QUOTED and cues.REVERSAL.search(text)
            favoured = (others or turned) and not against and _FAVOURS.search(text)
            revises = at > chosen.at and cues.REVISION.search(text)
            points_back = (
                at == chosen.at + 1
                and not others
                and _DISMISSED.match(
                    re.sub(r"(?i)^(?:but |no, )?(?:this|that)(?: one| option| answer)?", "", text)
                )
            )
            if (favoured and at not in surveyed) or revises or points_back or at in rival:
                raise Unreadable("it wavers between options")

    def _claim(self, at: int, text: str, stance: Heading) -> _Claim | None:
        match: re.Match[str] | None
        for match in reversed(list(_DECLARES.finditer(text))):
            before = text[: match.start("rest")]
            clause = re.split(r"[,;] ", text[: match.start() + 1])[-1] + before[match.start() + 1 :]
            supposed = _SUPPOSES.search(before) or cues.DRAFT.search(clause)
            rest = match["rest"]
            if _RUNS_ON.match(rest) and not _PRAISED.match(rest) and not _DISMISSED.match(rest):
                continue
            if not supposed and not cues.DENIAL.search(clause) and not cues.HEDGE.search(clause):
                return self._judged(match, _Force.DECLARED, at)
        # After "but" or a semicolon, a sentence may start afresh.
        last_clause = re.split(rf"; |, (?:(?:but|so|and) |(?={_NOUN} ))|^\w+, ", text)[-1]
        if (match := _OPENS.fullmatch(last_clause)) and _PRAISED.match(match["rest"]):
            return self._judged(match, _Force.DECLARED, at)
        if not (match := _OPENS.fullmatch(text)):
            return None
        rest, following = match["rest"], self.sentences[at + 1 : at + 2]
        runs_on = bool(following) and not following[0].opens_line
        if not rest and runs_on and match["letter"] and not self._mentioned(following[0].text):
            rest = f": {following[0].text}"
        if _DISMISSED.search(rest) and not self._mentioned(rest):
            return self._judged(match, _Force.DISMISSED, at)
        if _RUNS_ON.match(rest) or (match["only"] and _limits(rest)):
            return None  # The option is only what the sentence is about.
        announced = stance in (Heading.FINAL, Heading.CONCLUDING)
        bare = (
            not rest and not match["said"] and not match["only"] and not self.sentences[at].listed
        )
        return self._judged(match, _Force.DECLARED if bare or announced else _Force.QUOTED, at)

    def _judged(self, match: re.Match[str], force: _Force, at: int) -> _Claim | None:
        worded = [self._letters[s] for s in self._masks.found(match["said"] or match["only"] or "")]
        letter, rest = match["letter"] or worded[0], match["rest"]
        if letter not in self._options or (match["only"] and force and _limits(rest)):
            return None
        if worded and worded[0] != letter:
            raise Unreadable("it gives one option's letter with another's words")
        if force and _WAVERS.search(rest):
            raise Unreadable("it wavers between options")
        dismissed = _DISMISSED.match(rest) and not _PRAISED.match(rest)
        return _Claim(letter, _Force.DISMISSED if dismissed else force, at)

    def _mentioned(self, text: str) -> set[str]:
        letters = re.findall(rf"{_NOUN}s? \(?((?-i:[A-Z]))\b|{_LETTER}", text, re.IGNORECASE)
        worded = {self._letters[spelling] for spelling in self._masks.found(text)}
        return {named or bare for named, bare in letters} & set(self._options) | worded


def _limits(rest: str) -> bool:
    """Whether what follows an option's words may take from them, as "only through Diet" does."""
    return bool(cues.CAUTION.search(re.split(r"\b(?:because|since)\b", rest)[0]))


def _spellings(wording: str) -> list[str]:
    wording = wording.strip().rstrip(".")
    if wording.lower().startswith("neither "):
        return [wording, "Neither causes the other"]
    links = (" causes ", " directly causes ", " -> ", " --> ", " → ", "->")
    return list(dict.fromkeys(wording.replace(" causes ", link, 1) for link in links))
