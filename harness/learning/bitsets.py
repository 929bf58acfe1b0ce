"""Sets of variables as the bits of an integer."""

from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def members(bits: int) -> tuple[int, ...]:
    """The variables in a set, in rising order."""
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return tuple(found)


def bitset(variables: Iterable[int]) -> int:
    bits = 0
    for variable in variables:
        bits |= 1 << variable
    return bits
