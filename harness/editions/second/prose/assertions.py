"""Edges and effects are claims, which a reply may argue for or against. An order holds none."""

import re

from harness.editions.second.prose import cues
from harness.editions.second.prose.cues import Remark, verdict_of, words
from harness.editions.second.prose.grammar import Grammar, V
from harness.editions.second.prose.masking import MASK

_CYCLE = r"(?:an? |any )?(?:\w+ )?(?:cycle|loop)s?"
_FREE_OF = r"(?:no|without|avoid\w*|free of|not(?: contain| include| have)?)"
# Ways to argue, and the plain cue that each comes to.
_PLAINLY = (
    (words(r"graph (?:that|which) (?:avoids|omits|excludes|has no|does not include).*"), "graph"),
    (words(rf"{_FREE_OF} (?:{_CYCLE}|(?:any |the )?(?:indirect|redundant|spurious))"), "sound"),
    (words("^(?:yes|plausible|valid|genuine)(?=:?$)"), "confirmed"),
    (words(r"^not an? (?:real|genuine) \w+$"), "rejected"),
    (words(rf"^\w+(?:, via {MASK})?, so (?:removed|dropped|omitted|not included)$"), "rejected"),
    (
        words(
            r"(?:decided|chose|opted|argues?|evidence) against|contradict\w*|refut\w+|avoided",
            r"unfounded|baseless|far-fetched|a stretch|fail(?:s|ed)? (?:the|this|my)",
            r"(?:should|must) go|to cut|rid of|violat\w+|lack(?:s|ing) (?:an?|any|support)",
            rf"(?:creat|caus|form|clos|introduc|contain)\w* {_CYCLE}|common cause|makes? no sense",
        ),
        "unsupported",
    ),
    (words(rf"changed(?= (?:\w+ ){{0,3}}{MASK})"), "replaced"),
    (
        words(
            r"(?:has|some|these|following|found) (?:problems|issues|flaws)|problematic",
            r"(?<=^these ).* (?:may|might) not",
            r"to (?:consider|check|examine|evaluate|review)(?=:?$)",
        ),
        "doubtful",
    ),
)
_QUALIFIES = re.compile(r",? \b(?:(?:al)?though|even|especially|if|when|while|whereas)\b.*", re.I)
_RISES_WITH = words(r"associated with (?=(?:an? )?(?:high|low|increas|decreas|reduc|great))\w+")
_ON_THE_CLAIM = words(
    r"(?-i:I)|we|edge|link|arrow|list\w*|sure|evidence|true|real|at all|direct\w*|caus\w+|\?"
)
_VOUCHES = words(
    r"^(?:the )?(?:evidence|literature|research|studies) (?:agrees?|supports?)",
    r"^well.(?:supported|documented)|^(?:boost|trigger|promote|worsen)s",
)
_LEANS_AGAINST = re.compile(
    rf"(?:probably|likely) not|(?:an? |only )?(?:{cues.REJECTION})(?: effect| link| only)?"
    rf"(?:,? (?:by|via|through) {MASK})?",
    re.IGNORECASE,
)


class ClaimGrammar(Grammar[V]):
    def reword(self, text: str) -> str:
        for phrase, cue in _PLAINLY:
            text = phrase.sub(cue, text)
        return text

    def judge(self, remark: str) -> Remark:
        remark = self.reword(remark)
        verdict = verdict_of(remark)
        if verdict is Remark.UNSURE:
            if _LEANS_AGAINST.fullmatch(remark):
                return Remark.AGAINST
            # "Tar harms the lungs, if only slowly" qualifies the reason, and leaves the claim be.
            reason = _QUALIFIES.sub(_unless_harmless, _RISES_WITH.sub("raising", remark))
            if reason.count(" ") > 2 and verdict_of(reason) in (Remark.EXPLAINS, Remark.OPAQUE):
                return Remark.OPAQUE
        elif verdict is Remark.OPAQUE and re.fullmatch(r"\w+ed", remark):
            return Remark.UNSURE  # It says what was done with the item, in an unknown word.
        elif verdict is Remark.OPAQUE and _VOUCHES.search(remark):
            return Remark.EXPLAINS
        return verdict


def _unless_harmless(clause: re.Match[str]) -> str:
    bears_on_it = (_ON_THE_CLAIM, cues.DENIAL, cues.REVISION, cues.REVERSAL)
    return clause[0] if any(cue.search(clause[0]) for cue in bears_on_it) else ""
