"""Log-weights as whole numbers, and random draws by them.

A method's questions depend on what is sampled, and a cassette must replay on any processor. So
the sampler calls no `exp` or `log`, whose last bit varies, and has its own random generator.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.learning.arrays import Floats
from harness.learning.compiling import helper

Units = NDArray[np.int64]
Stream = NDArray[np.uint64]

UNIT = 1024
"""Units in one natural logarithm."""
WHOLE = 1 << 20
"""A share of one."""
IMPOSSIBLE = -(1 << 50)

_GAPS = np.arange(15 * UNIT) / UNIT
_SHARES = np.rint(WHOLE * np.exp(-_GAPS)).astype(np.int32)
_INCREASES = np.rint(UNIT * np.log1p(np.exp(-_GAPS[: 8 * UNIT]))).astype(np.int16)


def in_units(logs: Floats | ArrayLike) -> Units:
    return np.rint(np.maximum(np.multiply(logs, UNIT), IMPOSSIBLE)).astype(np.int64)


def stream_from(seed: int) -> Stream:
    return np.array([seed % 2**64], dtype=np.uint64)


@helper
def log_add(first: int, second: int) -> int:
    return max(first, second) + int(_INCREASES[min(abs(first - second), len(_INCREASES) - 1)])


@helper
def share(gap: int) -> int:
    """The weight, out of `WHOLE`, of something that lies `gap` units below a weight of one."""
    return int(_SHARES[np.uint64(min(gap, len(_SHARES) - 1))])


@helper
def below(bound: int, stream: Stream) -> int:
    """A random whole number from 0 up to `bound`, by SplitMix64."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    # Scaled, not reduced, so that a small change in the bound seldom changes a draw.
    return int(float((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) / 2.0**52 * bound)


@helper
def draw(
    weights: Units, running: Units, first: int, last: int, sharpness: float, stream: Stream
) -> int:
    """An index from `first` to `last`, by weight to the power `sharpness`. `running` is scratch."""
    top, total = weights[first], 0
    for index in range(first, last + 1):
        top = max(top, weights[index])
    previous, part = top, WHOLE
    for index in range(first, last + 1):
        # In a sparse graph, long runs of places weigh the same.
        if weights[index] != previous:
            previous, part = weights[index], share(int((top - weights[index]) * sharpness))
        total += part
        running[index] = total
    target = below(total, stream)
    while running[first] <= target:
        first += 1
    return first
