"""The words by which a reply takes a stand on what it lists. Names are masked by now.

A cue that is missing here seldom causes a misreading. What no cue explains is in conflict with the
answer, or a remark in doubt, and either makes the reply unreadable.
"""

import re
from enum import Enum, auto

from harness.editions.second.prose.masking import MASK


def words(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)", re.IGNORECASE)


_THROWN_OUT = (
    "removed?|reject(?:ed)?|excluded?|omit(?:ted)?|dropped|discard(?:ed)?|deleted?|eliminated"
    "|pruned|skip(?:ped)?|ignored?|disregard(?:ed)?|dismissed|withdrawn|retracted|struck"
    r"|scratch(?:ed)?|(?:left|leave|leaving|ruled?|crossed|took|taken|thr[eo]wn?) (?:\w+ )?out"
)
UNTRUE = (
    "incorrect|wrong|invalid|false|backwards?|implausible|impossible|spurious|absurd|nonsense"
    "|bogus|bad"
)
REJECTION = (
    f"{_THROWN_OUT}|{UNTRUE}"
    r"|(?:remov|reject|exclu|omit|omiss|discard|delet|eliminat|prun|ignor|mistak|indirect|mediat"
    r"|confound|correlat|associat|nonsensic|coinciden)\w*|drop(?:ping)?|errors?|erroneous"
    "|unlikely|improbable|redundant|unsupported|unrelated|unaffected|irrelevant|independent"
    f"|in turn|downstream|(?:via|through|by way of) {MASK}"
)
_NEGATION = r"not|\w+n['’]t|cannot|no|never|neither|nor|none|nothing|non|hardly|barely|little"
_REVISION = (
    r"wait|actually|oops|hmm+|sorry|hold on|scratch that|on (?:second thoughts?|reflection)"
    r"|correction|reconsider\w*|rethink\w*|(?:take|took) (?:that|it|this) back|my (?:mistake|bad)"
    r"|changed? my (?:mind|answer)|I meant?|let me (?:fix|correct|revise|redo)|never mind"
)
_HEDGE = (
    r"maybe|perhaps|possibly|might|unsure|uncertain|unclear|unknown|doubt\w*|dubious|questionable"
    r"|debatable|arguabl\w+|speculative|optional|tentative\w*|weak\w*|hard to|if|unless|whether"
)
_DRAFT = (
    r"drafts?|candidates|candidate (?:\w+ )?\d+|initial\w*|original\w*|current|previous\w*|old"
    r"|earlier|at first|first (?:attempt|pass|try|guess|thought|idea|version|instinct)s?|rough"
    r"|preliminary|considered|brainstorm\w*|alternativ\w+|example|naive\w*|tempt\w+|so far|before"
    r"|scratchpad|thought (?:of|about)|(?:one|some|you|people) (?:might|would|could|may)"
)
_REVERSAL = r"revers\w+|flip\w*|swap\w*|opposite|other way|replac\w+|instead|rather than"

DENIAL = words(REJECTION, _NEGATION)
REVISION = words(_REVISION)
DRAFT = words(_DRAFT)
REVERSAL = words(_REVERSAL)
HEDGE = words(_HEDGE)
OVERSIGHT = words(r"forg[eo]t\w*|missed|overlook\w*|not only")
CAUTION = words(
    *(REJECTION, _NEGATION, _REVISION, _HEDGE, _REVERSAL),
    r"drafts?|at first|initially|originally|considered|tempt\w+",
    r"but|however|(?:al)?though|only|merely|except|(?-i:I)|we|should|\?",
)
LAST_WORD = words("final|correct(?:ed)?|revised")
"""Lets an answer overrule an earlier one."""
THROWN_OUT = words(_THROWN_OUT, "drop|not")

_WHOLE = "graph|dag|list|answer|version|set|order(?:ing)?|structure|network"
_FINAL = words(
    r"final(?! (?:\w+ )?(?:notes?|checks?|remarks?|thoughts?|step|edge|one|two|three|few)\b)",
    "answer|conclusion",
    r"(?:improved|merged|correct(?:ed)?|revised|updated|refined|resulting|complete|combined|best)"
    rf" (?:\w+ )?(?:{_WHOLE})",
    r"^(?:improved|merged|revised|corrected|result)(?=:?$)",
)
_CONCLUDING = words(r"^(?:so|thus|hence)|therefore|in summary|to sum\w*|overall")
_PARTIAL = words(
    r"add(?:ed|ing|s|itions?|itional\w*)?|new|missing|also|another|more|further|extra|plus",
    r"changes?|changed|edits?|fix(?:e[sd])?|unchanged|^others?|some of",
)
_ASIDE = re.compile(
    r"\([^()]*\)|^(?:after|having|with|since|because|as|given|based|once|by|\w+ing)\b.*,"
    r"|\b(?:with|without|after|based on|from)\b[^,]*",
    re.IGNORECASE,
)
_ONLY_GROUNDS = re.compile(r"(?:given|based on|according to|using)\b[^,]*", re.IGNORECASE)
INTRODUCES = words(rf"here(?: is|['’]s) .*(?:{_WHOLE})|(?:{_WHOLE}) (?:is|becomes)(?=:?$)")


class Heading(Enum):
    """What a heading says of the list under it."""

    FINAL = auto()
    CONCLUDING = auto()
    PLAIN = auto()
    PARTIAL = auto()
    UNSURE = auto()
    DRAFT = auto()
    REJECTED = auto()


def kind_of_heading(heading: str) -> Heading:
    main = _ASIDE.sub(" ", heading).strip()
    # In "The improved graph, with wrong edges removed", the aside is about other edges.
    text = main if _FINAL.search(main) or INTRODUCES.search(main) else heading
    # In "Given the current data:", what is current is not the list.
    if _ONLY_GROUNDS.fullmatch(text) and DRAFT.search(text):
        return Heading.UNSURE
    for cue, kind in (
        (DENIAL, Heading.REJECTED),
        (DRAFT, Heading.DRAFT),
        (HEDGE, Heading.UNSURE),
        (REVERSAL, Heading.UNSURE),
        (words("add(?:ed|itions?|itional)?|changes"), Heading.PARTIAL),
        (_FINAL, Heading.FINAL),
        (_PARTIAL, Heading.PARTIAL),
        (_CONCLUDING, Heading.CONCLUDING),
    ):
        if cue.search(text):
            return kind
    return Heading.PLAIN


class Remark(Enum):
    """What a remark says of the item beside it."""

    YES = auto()
    NO = auto()
    UNSURE = auto()
    AGAINST = auto()
    """As "indirect" is. It is a "no" beside another, or where all that is kept has a "yes"."""
    EXPLAINS = auto()
    OPAQUE = auto()
    """It may be a reason, or a verdict in words that are not known here."""


_OPENING = (
    r"^\W*(?:(?:this|that|it|which|one|edge|is|are|was|were|should|must|be|I|we|so|but|now|clearly"
    r"|has|have|also|status|verdict|decision)\W+)*"
)
_NO = re.compile(
    rf"{_OPENING}(?:\w+, (?={_THROWN_OUT}))?"
    rf"(?:(?:{_THROWN_OUT}|{UNTRUE}|drop|no|nope|nah|none|unaffected|unrelated)"
    r"(?=\s*(?:$|[^\w\s]|(?:as|because|since|it|this|that|for|from|due|direction)\b))"
    r"|(?:only|merely) (?:an? )?(?:indirect|correlat|associat|through|via)"
    r"|(?:affected|caused|influenced) only (?:indirect|through|via)"
    r"|no (?:direct |causal )*(?:effect|link|edge|relation|influence)\w*\W*$"
    r"|not (?:an? )?(?:direct|causal|included|kept|plausible|valid|correct|true|caused|affected))",
    re.IGNORECASE,
)
_YES = re.compile(
    rf"{_OPENING}(?:yes|keep|kept|retained|unchanged|added|new|included|confirmed|correct|valid"
    r"|true|plausible|likely|direct(?:ly)?|strong|certain|good|ok|positive|negative)\b",
    re.IGNORECASE,
)
_SECOND_THOUGHT = words(r"but|however|(?:al)?though|yet|restor\w+|reinstat\w+|\?")
_GIVES_A_REASON = words(
    r"^(?:because|since|as|due to|by)|known|established|obvious\w*|clear\w*|direct\w*|strong\w*",
    r"more|less|higher|lower|older|risk|tends?|with|over (?:time|the)|matters?",
    r"(?:caus|influenc|increas|decreas|reduc|rais|ris|determin|driv|contribut|chang|declin|damag"
    r"|produc|improv|shap|pressur)(?:e[sd]?|ing)",
    r"(?:affect|effect|lead|impact|slow|lower|grow|shrink|gain|add|strain|result|make)(?:s|ed|ing)?",
)


def verdict_of(remark: str) -> Remark:
    if _NO.match(remark):
        return Remark.UNSURE if _SECOND_THOUGHT.search(remark) else Remark.NO
    if CAUTION.search(remark) or "?" in remark:
        return Remark.UNSURE
    if _YES.match(remark):
        return Remark.YES
    if not re.search(r"[^\W\d]", remark):
        is_score_or_variable = re.search(rf"\d|{MASK}", remark)
        return Remark.UNSURE if is_score_or_variable else Remark.EXPLAINS
    return Remark.EXPLAINS if _GIVES_A_REASON.search(remark) else Remark.OPAQUE
