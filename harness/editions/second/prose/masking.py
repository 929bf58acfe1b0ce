"""Hide each variable's name behind one character.

Names can hold commas, brackets, arrows or the word "not". Once they are masked, the punctuation
and the words that remain are the reply's own.
"""

import re
from functools import lru_cache

_FIRST_MASK = 0xF0000  # A private-use plane.
MASK = "[\U000f0000-\U000fffff]"
PADDING = "\uf8ff"
"""Fills a mask out to its name's length, so that positions in the reply still hold."""


class Masks:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._exact = {name: index for index, name in enumerate(names)}
        self._longest_first = sorted(filter(str.strip, names), key=len, reverse=True)
        spellings = "|".join(f"({_spellings(name)})" for name in self._longest_first) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\W_])(?<!\w_)(?:{spellings})(?!_?[^\W_])", re.I)

    def hide(self, text: str) -> str:
        def mask(match: re.Match[str]) -> str:
            # Two names may differ in case alone; then the exact spelling decides.
            name = match[0] if match[0] in self._exact else None
            name = name or self._longest_first[(match.lastindex or 1) - 1]
            return self.of(name).ljust(len(match[0]), PADDING)

        return self._pattern.sub(mask, re.sub(f"{MASK}|{PADDING}", " ", text))

    def of(self, name: str) -> str:
        return chr(_FIRST_MASK + self._exact[name])

    def found(self, masked: str) -> list[str]:
        return [self.names[ord(mask) - _FIRST_MASK] for mask in re.findall(MASK, masked)]


@lru_cache(maxsize=16)
def masks_for(names: tuple[str, ...]) -> Masks:
    return Masks(names)


def _spellings(name: str) -> str:
    words = re.split(r"(?<=\w)[\s_-]+(?=\w)", name.strip())
    spelt = r"(?:[ \t_\-‐‑–]|\\_)*".join(re.escape(word).replace("'", "['’]") for word in words)
    # In another case, these would be English words.
    return f"(?-i:{spelt})" if name.lower() in ("a", "i", "no", "none", "is", "or", "to") else spelt
