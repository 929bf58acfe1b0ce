"""Read the answer to a multiple-choice question: the one option that the reply stands by."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum

from harness.chat.found_answer import FoundAnswer, Span, Unreadable
from harness.editions.second.prose import cues
from harness.editions.second.prose import letter_cues as says
from harness.editions.second.prose.cues import Heading, kind_of_heading
from harness.editions.second.prose.masking import masks_for
from harness.editions.second.prose.statements import statements

_LONGEST_OPENING = 2
# Some models close a tag that they never opened.
_LETTER_ALONE = re.compile(r"\W*(?:(?i:(?:the )?answer(?: is)?)\W+)?(\w)\W*(?:</\w+>\s*)?")


class _Force(IntEnum):
    DISMISSED = 0
    QUOTED = 1
    """An option that opens a sentence, as it may when a reply goes through them all."""
    PREFERRED = 2
    """Called the likelier, which may be of two options only."""
    DECLARED = 3


@dataclass(frozen=True)
class _Claim:
    letter: str
    force: _Force
    at: int
    rest: str = ""
    """What its sentence goes on to say."""


def read_letter(options: Mapping[str, str], text: str, part: Span) -> FoundAnswer[str]:
    alone = _LETTER_ALONE.fullmatch(text[slice(*part)])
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
        kind = Heading.PLAIN
        for at, sentence in enumerate(self.sentences):
            claim = self._claim(at, sentence.text, kind)
            if claim and kind is Heading.REJECTED:
                yield _Claim(claim.letter, _Force.DISMISSED, at)
            elif claim and kind not in (Heading.DRAFT, Heading.UNSURE):
                yield claim
            if sentence.text.endswith(":") or (sentence.titled and not claim):
                announces = not claim and self._announces(at, kind)
                kind = Heading.FINAL if announces else kind_of_heading(sentence.text)
            elif not (claim and sentence.listed):
                kind = Heading.PLAIN

    def _announces(self, at: int, kind: Heading) -> bool:
        """Whether a letter that followed this heading would be declared by it."""
        completed = self._claim(at, f"{self.sentences[at].text} {next(iter(self._options))}", kind)
        return completed is not None and completed.force is _Force.DECLARED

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
        if strongest > _Force.QUOTED:
            return last
        # In the middle of a discussion, an option may be only the one under examination.
        closes = all(
            says.COURTESY.search(each.text)
            or (self._mentioned(each.text) - {last.letter} and _is_against(each.text))
            for each in self.sentences[last.at + 1 :]
        )
        prominent = rivals[0].at < _LONGEST_OPENING or closes
        if not prominent and len(dismissed) < len(self._options) - 1:
            raise Unreadable("it discusses an option without choosing it")
        return rivals[0]

    def check_the_rest(self, chosen: _Claim, claims: list[_Claim]) -> None:
        """Refuse if a later sentence has second thoughts, or speaks for another option."""
        quoted = [c for c in claims if c.force is not _Force.DECLARED and c.at > chosen.at]
        later = enumerate(self.sentences[chosen.at + 1 :], chosen.at + 1)
        heads = {at: head["letter"] for at, s in later if (head := says.OPENS.match(s.text))}
        surveyed = set(heads) if len(set(heads.values()) - {None}) > 1 else set()
        rival = {c.at for c in quoted if c.force and c.letter != chosen.letter} - surveyed
        only_quoted = chosen.force is _Force.QUOTED
        for at in range(0 if only_quoted else chosen.at, len(self.sentences)):
            text = chosen.rest if at == chosen.at else self.sentences[at].text
            firm = says.CONCESSION.sub("", text)
            turned = only_quoted and cues.REVERSAL.search(firm)
            favoured = (
                (self._mentioned(firm) - {chosen.letter} or turned)
                and not _is_against(text)
                and says.FAVOURS.search(firm)
            )
            takes_back = at >= chosen.at and self._takes_back(chosen, at)
            if (favoured and at not in surveyed) or takes_back or at in rival:
                raise Unreadable("it wavers between options")

    def _takes_back(self, chosen: _Claim, at: int) -> bool:
        if at == chosen.at:
            added = "".join(says.ALSO.findall(chosen.rest))
            return bool(self._mentioned(added) - {chosen.letter}) and not _is_against(chosen.rest)
        text = self.sentences[at].text
        others = self._mentioned(text) - {chosen.letter}
        if not others and not cues.DENIAL.search(text) and not cues.REVERSAL.search(text):
            text = text.replace(" actually ", " ")  # Here it only stresses a reason.
        links = not self._options[chosen.letter].lower().startswith("neither")
        if cues.REVISION.search(text) or (links and says.NO_LINK_AFTER_ALL.match(text)):
            return True
        if at > chosen.at + 1 or others:
            return False
        said_of_it = re.sub(r"(?i)^(?:but |no, )?(?:this|that)(?: one| option| answer)?", "", text)
        examines = chosen.force is _Force.QUOTED and says.EXAMINES.match(text)
        return bool(examines or says.DISMISSED.match(said_of_it))

    def _claim(self, at: int, text: str, kind: Heading) -> _Claim | None:
        match: re.Match[str] | None
        found = [*says.DECLARES.finditer(text), *says.PRAISES.finditer(text)]
        for match in sorted(found, key=lambda each: -each.end()):
            if force := _force_of(match):
                return self._judged(match, force, at)
        if not (match := says.OPENS.fullmatch(text)):
            return None
        rest, following = match["rest"], self.sentences[at + 1 : at + 2]
        runs_on = bool(following) and not following[0].opens_line
        if not rest and runs_on and match["letter"] and not self._mentioned(following[0].text):
            rest = f": {following[0].text}"
        if says.DISMISSED.search(rest) and not self._mentioned(rest):
            return self._judged(match, _Force.DISMISSED, at)
        if says.RUNS_ON.match(rest) or (match["only"] and _limits(rest)):
            return None  # The option is only what the sentence is about.
        announced = kind in (Heading.FINAL, Heading.CONCLUDING)
        bare = (
            not rest and not match["said"] and not match["only"] and not self.sentences[at].listed
        )
        return self._judged(match, _Force.DECLARED if bare or announced else _Force.QUOTED, at)

    def _judged(self, match: re.Match[str], force: _Force, at: int) -> _Claim | None:
        worded = [self._letters[s] for s in self._masks.found(match["said"] or match["only"] or "")]
        letter, rest = match["letter"] or worded[0], match["rest"]
        rest = re.sub(rf"^ \((?i:option )?{letter}\)", "", rest)
        if letter not in self._options or (match["only"] and force and _limits(rest)):
            return None
        if worded and worded[0] != letter:
            raise Unreadable("it gives one option's letter with another's words")
        if force and says.WAVERS.search(rest):
            raise Unreadable("it wavers between options")
        return _Claim(letter, _Force.DISMISSED if says.DISMISSED.match(rest) else force, at, rest)

    def _mentioned(self, text: str) -> set[str]:
        letters = says.NAMED.findall(text)
        worded = {self._letters[spelling] for spelling in self._masks.found(text)}
        return {named or bare for named, bare in letters} & set(self._options) | worded


def _force_of(match: re.Match[str]) -> _Force | None:
    """How firmly a sentence chooses an option. None if it only supposes or reports the choice."""
    groups, rest = match.groupdict(), match["rest"]
    start = match.start("letter" if match["letter"] else "only")
    thought = says.AFRESH.split(match.string[:start])[-1]
    clause = re.split(r"[,;] ", match.string[:start])[-1]
    if match.re is says.DECLARES and says.RUNS_ON.match(rest) and not says.DISMISSED.match(rest):
        return None
    doubts = (cues.DRAFT, cues.DENIAL, cues.HEDGE, says.NOT_ITS_CHOICE)
    if says.SUPPOSES.search(thought) or any(cue.search(clause) for cue in doubts):
        return None
    if says.CONDITION.match(rest) or says.CONCESSION.match(clause):
        return None
    if says.AFRESH.match(match.string) and not match.string.lower().startswith("but"):
        return _Force.DECLARED
    if groups.get("hint"):
        return _Force.QUOTED
    compares = any(groups.get(name) for name in ("compared", "more", "sense"))
    return _Force.PREFERRED if compares else _Force.DECLARED


def _is_against(text: str) -> bool:
    return any(cue.search(text) for cue in (cues.DENIAL, cues.DRAFT, says.UNFAVOURED))


def _limits(rest: str) -> bool:
    """Whether what follows an option's words may take from them, as "only through Diet" does."""
    return bool(cues.CAUTION.search(re.split(r"\b(?:because|since)\b", rest)[0]))


def _spellings(wording: str) -> list[str]:
    wording = wording.strip().rstrip(".")
    if wording.lower().startswith("neither "):
        return [wording, "Neither causes the other"]
    links = (" causes ", " directly causes ", " -> ", " --> ", " → ", "->")
    return list(dict.fromkeys(wording.replace(" causes ", link, 1) for link in links))
