"""Split a reply into sentences, each with its place in the layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.chat.found_answer import Span
from harness.editions.second.prose.masking import MASK, PADDING, Masks
from harness.editions.second.prose.notations import plain_lines

_BULLET = re.compile(
    r"[\s>#*_]*?(?:(?P<mark>[-*+•–·])\s+|(?:(?:edge|relation) )?\(?(?P<number>\d+)[.):](?!\d)\s*)+",
    re.IGNORECASE,
)
_TITLE = re.compile(r"\s*(?:#+ .*|(\*\*|__)[^*]+\1:?\s*)")
# Not after an abbreviation, in brackets, or between an option's letter and its wording.
_SENTENCE_END = re.compile(
    r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?]+[*_\"”]*\s+(?![^()]*\))"
    rf"(?!(?<=\b[A-Z]\. )[*_\"]*{MASK}|(?<=\b[A-Z]\.\*\* ){MASK})"
)
_LATEX = re.compile(r"\\(?:text\w*|math\w+|boxed)\s*\{([^{}]*)\}")
_DECORATION = re.compile(
    rf"{PADDING}|^\s*```\w*|[*`\"“”$\ufe0f]|\\[][()]|(?<!\w)['‘’_]+|['‘’_]+(?!\w)|^[\s#>]+"
    r"|</?(?:b|i|em|strong|li|ul|ol|p|br|code) ?/?>(?<!^<b>$)"
)
_MARKS = (("[❌✗✘✖🚫⛔]", "rejected"), ("[✅✓✔☑]", "yes"), (r"^\s*\[ \](?=\s*\S)|[❓⚠]", "?"))


@dataclass(frozen=True)
class Statement:
    text: str
    """Masked, and without its bullet, emphasis or full stop."""
    span: Span
    marker: str
    """The bullet of its line, "1" for any number, "#" for a title, or nothing."""
    titled: bool
    """Whether its line is a title, or wholly in bold."""
    number: int | None
    indent: int
    opens_line: bool
    after_gap: bool

    @property
    def listed(self) -> bool:
        return self.marker not in ("", "#")


def statements(text: str, part: Span, masks: Masks) -> Iterator[Statement]:
    def is_name(candidate: str) -> bool:
        return bool(re.fullmatch(MASK, _plain(masks.hide(candidate))))

    gap = False
    for line, span in plain_lines(text, part, is_name):
        bullet = _BULLET.match(line)
        number = int(bullet["number"][:9]) if bullet and bullet["number"] else None
        marker = (bullet["mark"] or "1") if bullet else "#" * line.lstrip().startswith("#")
        titled = not bullet and bool(_TITLE.fullmatch(line))
        skipped = bullet.end() if bullet else 0
        indent, first = len(line) - len(line.lstrip(" \t")), True
        for sentence, (start, end) in _sentences(masks.hide(line[skipped:])):
            if re.search(rf"\w|{MASK}|\[\s*\]|∅", plain := _plain(sentence)):
                as_written = text[slice(*span)] == line
                place = (span[0] + skipped + start, span[0] + skipped + end) if as_written else span
                indented = indent if bullet or part[0] < span[0] else 0
                yield Statement(
                    plain, place, marker, titled, number, indented, first, gap and first
                )
                first = False
        gap = first and not bullet


def _sentences(line: str) -> Iterator[tuple[str, Span]]:
    start = len(line) - len(line.lstrip())
    for end in [*(match.end() for match in _SENTENCE_END.finditer(line)), len(line)]:
        sentence = line[start:end].rstrip()
        yield sentence, (start, start + len(sentence))
        start = end


def _plain(sentence: str) -> str:
    text = _DECORATION.sub("", _LATEX.sub(r"\1", sentence))
    text = re.sub(r"<(none|[A-Z])>", r"\1", text.replace("&gt;", ">"), flags=re.I)
    # Small models take the tags for brackets, and put each item between "<" and ">".
    text = re.sub(rf"<(?=[\w ]*{MASK})((?:[^<>]|->)+)(?<![-=])>", r"\1", text)
    for marks, meaning in _MARKS:
        text, count = re.subn(marks, "", text)
        text = text.rstrip(" .:-–—") + f" ({meaning})" if count else text
    return " ".join(text.split()).rstrip(".! ")
