"""Fisher's z given every subset of some size, for searches too large to list their questions.

Subsets are walked depth first, so that each costs one step of elimination from the one before.
"""

from __future__ import annotations

import numpy as np

from harness.learning.arrays import NO_VARIANCE, Floats, Integers
from harness.learning.compiling import compiled


@compiled
def mark_separators(related: Floats, pool: int, level: int, weak: float, marks: Integers) -> None:
    """Find the sets of `level` among the first `pool` variables that separate each from the last.

    A set does so if it leaves a squared partial correlation below `weak`. Its members are then set
    as bits in that variable's column of `marks`, 64 to a row.
    """
    size, last = len(related), len(related) - 1
    # At each depth, the covariances given the members so far; row `pool` is the last variable's.
    left, variances = np.empty((level, pool + 1, size)), np.ones((level, size))
    chosen, members = np.zeros(level, np.intp), np.zeros(len(marks), np.int64)
    for i in range(pool + 1):
        for j in range(size):
            left[0, i, j] = related[i if i < pool else last, j]
    depth = 0
    while True:
        k = chosen[depth]
        if k > pool - level + depth:
            if depth == 0:
                return
            depth -= 1
            members[chosen[depth] >> 6] ^= 1 << (chosen[depth] & 63)
            chosen[depth] += 1
            continue
        members[k >> 6] ^= 1 << (k & 63)
        pivot = variances[depth, k]
        scale = 1 / pivot if pivot > NO_VARIANCE else 0.0
        if depth < level - 1:
            for i in range(k + 1, pool + 1):
                factor = left[depth, i, k] * scale
                for j in range(size):
                    left[depth + 1, i, j] = left[depth, i, j] - factor * left[depth, k, j]
            for j in range(size):
                share = left[depth, k, j] * left[depth, k, j] * scale
                variances[depth + 1, j] = variances[depth, j] - share
            depth += 1
            variances[depth, k] = np.nan  # No comparison holds, so a member is not itself tested.
            chosen[depth] = k + 1
            continue
        factor = left[depth, pool, k] * scale
        own = variances[depth, last] - factor * left[depth, pool, k]
        determined = np.inf if own <= NO_VARIANCE else NO_VARIANCE
        variances[depth, k] = np.nan
        for word in range(len(marks)):
            bits = members[word]
            for j in range(last):
                loading = left[depth, k, j]
                shared = left[depth, pool, j] - factor * loading
                other = variances[depth, j] - loading * loading * scale
                apart = (shared * shared < weak * own * other) | (other <= determined)
                marks[word, j] |= bits if apart else 0
        variances[depth, k] = pivot
        members[k >> 6] ^= 1 << (k & 63)
        chosen[depth] += 1
