"""Find variable names in free text, and hide each behind one character.

Names can hold commas, brackets, arrows or the word "and". Once they are masked, the punctuation
that remains belongs to the reply.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

_FIRST_MASK = 0xF0000  # A private-use plane.
MASK = "[\U000f0000-\U000fffff]"
LONGEST_LINE = 2000

_BULLET = re.compile(r"^[\s>#*_]*?(?:[-*+•–]\s+|\(?\d+[.):](?!\d)\s*)+")
_DECORATION = re.compile(r"[*`\"“”‘’$]|(?<!\w)['_]+|['_]+(?!\w)|\\text(?:bf|it|tt)?")
_END = re.compile(r"(?:^\W*(?i:end(?: of (?:the )?list)?)|\bEND)\W*$")
_NONE = re.compile(
    r"^\W*(?:(?:answer|edges|effects|causes|variables)\W+)?(?:none|nothing|n/a)\b"
    r"|^\W*(?:there (?:are|is) )?no (?:\w+ ){0,2}(?:edges?|effects?|causes?|variables?|relation)"
    r"|\b(?:has|have) no (?:direct )?(?:effects?|causes?)\b"
    r"|\bdoes not (?:directly )?(?:cause|affect) any\b"
    r'|^(?:```\w*)?\s*(?:\{\s*"\w+"\s*:\s*)?\[\s*\]',
    re.IGNORECASE | re.MULTILINE,
)


class Vocabulary:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._exact = {name: index for index, name in enumerate(names)}
        self._longest_first = sorted(names, key=len, reverse=True)
        spellings = "|".join(f"({_spelling(name)})" for name in self._longest_first)
        self._pattern = re.compile(rf"(?<![^\W_])(?<!\w_)(?:{spellings})(?!_?[^\W_])", re.I)

    def mask(self, text: str) -> str:
        def hide(match: re.Match[str]) -> str:
            # Two names may differ in case alone; then the exact spelling decides.
            name = self._longest_first[(match.lastindex or 1) - 1]
            return chr(_FIRST_MASK + self._exact.get(match[0], self._exact[name]))

        return self._pattern.sub(hide, re.sub(MASK, "", text)) if self.names else text

    def found(self, masked: str) -> list[str]:
        return [self.names[ord(mask) - _FIRST_MASK] for mask in re.findall(MASK, masked)]

    def lines(self, text: str) -> list[str]:
        """The masked lines, without bullets or emphasis, up to an end marker."""
        lines: list[str] = []
        for raw in text.splitlines():
            plain = raw[:LONGEST_LINE].replace("\\_", "_")
            line = _DECORATION.sub("", self.mask(_BULLET.sub("", plain)))
            line, ended = _END.subn("", line)
            if line.strip():
                lines.append(line.strip())
            # An end marker before any name is the model repeating its instructions.
            if ended and any(re.search(MASK, line) for line in lines):
                break
        return lines


@lru_cache(maxsize=16)
def _cached(names: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(names)


def vocabulary(names: Sequence[str]) -> Vocabulary:
    return _cached(tuple(names))


def says_none(text: str) -> bool:
    return bool(_NONE.search(text))


def _spelling(name: str) -> str:
    words = re.split(r"(?<=\w)[\s_-]+(?=\w)", name.strip())
    return r"[\s_\-‐‑–]*".join(re.escape(word).replace("'", "['’]") for word in words)
