"""One model, asked in several ways: `NAME.edition3` is the model `NAME` under edition 3."""

import re

from harness.editions import EDITIONS, Edition, edition_numbered

_SUFFIXED = re.compile(r"(.+)\.edition(\d+)")


def base_name(name: str) -> str:
    """That of the model's first recording, whose settings and bank the others share."""
    return found[1] if (found := _SUFFIXED.fullmatch(name)) else name


def named_edition(name: str) -> Edition | None:
    return edition_numbered(int(found[2])) if (found := _SUFFIXED.fullmatch(name)) else None


def name_under(name: str, edition: Edition) -> str:
    return f"{base_name(name)}.edition{edition.number}"


def other_names(name: str) -> list[str]:
    """Those that the same model's other recordings would have."""
    names = [base_name(name), *(name_under(name, edition) for edition in EDITIONS.values())]
    return [each for each in names if each != name]
