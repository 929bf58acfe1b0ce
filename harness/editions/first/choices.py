"""Read the answer to a multiple-choice question."""

import re
from collections.abc import Mapping

_LETTER_PATTERNS = (
    r"<answer>\W*([a-z])\W*</answer>",
    r"\b(?:answer|option|choice)(?: is)?\W+((?-i:[A-Z])|[a-z]\W*$)"
    r"(?![\w'’]| [a-z]{3,}(?<!because))",
    # A letter that a word follows may be the article, or a variable.
    r"\A\W*([a-z])(?:[.):*\]\"']|[ \t]*$)",
    r"^\W*([a-z])\W*\Z",
)


def read_choice(text: str, options: Mapping[str, str]) -> str | None:
    """The letter chosen from `options`, which maps capital letters to their wording."""
    for pattern in _LETTER_PATTERNS:
        found = re.findall(pattern, text.strip(), re.IGNORECASE | re.MULTILINE)
        if found and found[-1][0].upper() in options:
            return str(found[-1][0].upper())
    plain = _plain(text)
    quoted = [letter for letter, wording in options.items() if _plain(wording) in plain]
    return quoted[0] if len(quoted) == 1 else None


def _plain(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "
