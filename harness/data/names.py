"""Match a name as a person typed it to a name in a file."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from harness.errors import InputError, unknown_name

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")


def tidy(text: object) -> str:
    """Text without invisible characters, and with single spaces between its words only."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", str(text))).split())


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """What is left of a name without its case, spaces, underscores, hyphens and dots."""
    plain = unicodedata.normalize("NFKC", tidy(name)).casefold().replace("’", "'")
    # Between digits a dot or hyphen matters: 1.5 is not 15.
    return re.sub(r"[\s_]|(?<!\d)[.-](?!\d)|(?<=[^\W\d])[.-]", "", plain) or plain


def match_name(name: str, names: Iterable[str], kind: str = "column") -> str:
    """The one of `names` that `name` means, whatever its case or spacing."""
    name, names = tidy(name), list(names)
    if name in names:
        return name
    matches = [candidate for candidate in names if folded(candidate) == folded(name)]
    if not matches:
        raise unknown_name(kind, name, names)
    if len(matches) > 1:
        options = " or ".join(map(repr, matches))
        raise InputError(f"The name {name!r} could mean {options}; spell it exactly.")
    return matches[0]
