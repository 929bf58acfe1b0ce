"""The words by which a reply names an option, and speaks for or against it."""

import re

from harness.editions.second.prose.cues import UNTRUE, words
from harness.editions.second.prose.masking import MASK

_NOUN = "(?:option|choice|statement|answer|letter)"
# A capital that another word follows may be the article, or a variable.
_LETTER = (
    r"(?<![\w'’/-])[(\[]?(?P<letter>(?-i:[A-Z]))[)\]]?(?![\w'’/-])"
    r"(?! (?!(?:is|was|seems|appears|remains|makes|fits|would|because|since|as|and|or|rather|over"
    r"|instead|here|elsewhere|otherwise)\b)(?-i:[a-z]))"
)
_OPTION = rf"(?:(?:{_NOUN} )?{_LETTER}(?:[.:,)]? ?[-–—(]? ?(?P<said>{MASK})\)?)?|(?P<only>{MASK}))"
_ADVERBS = r"(?:(?:\w+ly|therefore|thus|then|still|by far|far|much|also) )*"
_PRAISE = (
    rf",? (?:(?:is|seems|appears|remains|would be)(?: to be)? {_ADVERBS}(?:the |my )?{_ADVERBS}"
    r"(?:correct|right|true|(?:final )?(?:answer|choice)|best|likeliest|safest|strongest"
    r"|(?P<compared>better|likelier)|(?:most|(?P<more>more)) (?:likely|plausible|probable"
    r"|reasonable|accurate|appropriate|consistent|supported|sensible))"
    r"|makes (?:the )?(?:most|(?P<sense>more)) sense|fits best)"
    # What else may follow, as in "the best example of an error", can undo the praise.
    rf"(?: (?:{_NOUN}|one|explanation|relationship|direction|scenario|supported|likely|causal"
    r"|true|correct|to be|here|overall))*"
    r"(?=$|[,;:]| [-–—(]| (?:because|since|as|than|given|based|of|among|due|with|in this)\b)"
)

NAMED = re.compile(rf"{_NOUN}s? \(?((?-i:[A-Z]))\b|{_LETTER}", re.IGNORECASE)
OPENS = re.compile(rf"{_OPTION}(?P<rest>$|[:.,;]? ?[-–—(:] ?.*|[,;]? .*)", re.IGNORECASE)
DECLARES = re.compile(
    rf"(?:\b(?:{_NOUN}|relationship|direction|conclusion|verdict|pick|one|likely|likeliest)"
    r"(?! (?-i:[A-Z])\b(?!['’]| (?:would|choose|pick|select)))(?: [\w-]+){0,6}?"
    r"(?: is:?| (?:would|must|should|has to|(?:seems|appears) to) be|:| ?[-–—=])"
    r"|\b(?:I|we|let)(?:['’](?:d|ll|m|s)| would| will| am)? (?:\w+ly |therefore |thus )?"
    r"(?:choose|pick|select|go(?:ing)? (?:with|for)|opt for|say|answer|conclude|favou?r)"
    r"|\bsettled? on"
    r"|\b(?:so|thus|therefore|hence|leaves|leaving),?(?: it(?: is|['’]s| must be| has to be))?"
    r"|(?:^|(?<=, ))it(?: is|['’]s)"
    r"|\b(?P<hint>(?:this|evidence|analysis|reasoning) (?:\w+ly )?(?:supports|favou?rs|points to))"
    r"|\b(?P<more>more) (?:likely|plausible)(?= that))"
    rf" (?:(?:clearly|therefore|most likely|us with|that) )*{_OPTION}(?=(?P<rest>$|[,;:) ].*))",
    re.IGNORECASE,
)
PRAISES = re.compile(
    r"(?:^|[,;:] | (?=option )|\b(?:but|so|thus|therefore|hence|I (?:think|believe|conclude))"
    rf"(?: that)? ){_OPTION}{_PRAISE}(?=(?P<rest>.*))",
    re.IGNORECASE,
)
DISMISSED = re.compile(
    r"(?:^\W*(?:which )?|[:(–—] ?|- "
    r"|\b(?:this|that|it|which)(?: one| option)? )(?:(?:is|are|seems|was|to be) )?"
    rf"(?:\w+ly |very )?(?:{UNTRUE}|unlikely|far-fetched|rejected|mistaken"
    r"|ruled out|no\W*$|less \w+|least \w+"
    r"|(?:not|isn['’]t) (?:the )?(?:correct|right|likely|plausible|possible|true|answer))",
    re.IGNORECASE,
)
RUNS_ON = re.compile(
    r" (?!(?:because|since|as|or|and not|rather|over|instead|than|here|Yes)\b|[-–—(])"
)
AFRESH = words("but|so|therefore|thus|hence")
SUPPOSES = words(r"if|unless|suppos\w+|assum\w+|whether|otherwise|were|least|worst|weakest")
NOT_ITS_CHOICE = words(
    r"each|every|first|second|next|other|another|being|myth|avoid|(?:many|some|people) think",
    r"let(?!['’]s (?:go|choose|pick))",
)
ALSO = re.compile(r"\b(?:but|and|(?:al)?though)\b.*")
CONDITION = re.compile(r"^(?:(?!because|since)[\w ,]){0,20}\b(?:if|unless|only when)\b")
WAVERS = re.compile(
    rf"^\W*(?:or|and(?! not)|but|maybe|perhaps|possibly)\b|^\W*{_LETTER}(?! is)|\?", re.IGNORECASE
)
FAVOURS = words(
    r"likely|likelier|plausible|possible|correct|right|true|better|best|prefer\w*|instead(?! of)",
    r"also|or|equally|go with|choose|pick|switch\w*|change\w* (?:\w+ )?to",
)
UNFAVOURED = words("less|least|only if")
CONCESSION = re.compile(
    r"\b(?:while|(?:al)?though)\b(?![^,]*\b(?:equally|just as|more|most|better|best)\b)[^,]*", re.I
)
EXAMINES = re.compile(
    r"let(?:['’]s| us| me)(?! know| explain)|(?:this|that) would (?:mean|imply|require)", re.I
)
NO_LINK_AFTER_ALL = re.compile(
    r"(?:but|however|still|yet|that said)\b.*\b(?:neither|is indirect|no direct)", re.IGNORECASE
)
COURTESY = words("hope|let me know|that is all")
