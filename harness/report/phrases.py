"""Small parts of the sentences that reports generate."""

from collections.abc import Iterable


def listed(names: Iterable[str], last: str = "and") -> str:
    *others, final = list(names) or ["none"]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
