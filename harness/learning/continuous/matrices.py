"""Matrix arithmetic in a fixed order of operations, for the compiled searches."""

from __future__ import annotations

import numpy as np

from harness.learning.arrays import Floats, Integers
from harness.learning.compiling import helper
from harness.learning.continuous.tiles import (
    SPARSE_LANES,
    TILE,
    narrow_tile,
    sparse_tile,
    wide_tile,
)

_BYTES = 8


def covariance(data: Floats) -> Floats:
    """The padded covariance matrix, summed row after row."""
    data = np.asarray(data, dtype=float)
    rows, size = data.shape
    centred = data - np.add.accumulate(data)[-1] / rows
    matrix = np.zeros((size + -size % TILE,) * 2)
    for i in range(size):
        sums = np.add.accumulate(centred[:, i : i + 1] * centred[:, i:])[-1]
        matrix[i, i:size] = matrix[i:size, i] = sums / rows
    return matrix


@helper
def multiply(left: Floats, right: Floats, out: Floats, add: bool = False) -> None:
    """`out = left @ right`, or with `add` `out += left @ right`, for padded matrices."""
    terms, width = right.shape
    b, last = np.intp(right.ctypes.data), _BYTES * (width - TILE)
    for row in range(0, len(out), TILE):
        a = np.intp(left.ctypes.data) + _BYTES * row * terms
        c = np.intp(out.ctypes.data) + _BYTES * row * width
        for side in range(0, last, _BYTES * 2 * TILE):
            wide_tile(a, b + side, c + side, terms, width, add)
        if width % (2 * TILE):
            narrow_tile(a, b + last, c + last, terms, width, add)


@helper
def pack(matrix: Floats, values: Floats, places: Integers) -> None:
    """List each row's entries that are not 0, and their columns. The last place is their count."""
    for i in range(len(matrix)):
        count = np.uintp(0)
        for j in range(len(matrix)):
            values[i, count], places[i, count] = matrix[i, j], j
            count += np.uintp(matrix[i, j] != 0)
        places[i, len(matrix)] = count


@helper
def multiply_packed(values: Floats, places: Integers, right: Floats, out: Floats) -> None:
    """`multiply` to the same bits, for a packed left matrix at least SPARSE_LANES wide."""
    width = len(right)
    for column in range(0, width, SPARSE_LANES):
        side = _BYTES * min(column, width - SPARSE_LANES)
        for i in range(width):
            a = np.intp(values.ctypes.data) + _BYTES * i * width
            c = np.intp(out.ctypes.data) + _BYTES * i * width + side
            rows = np.intp(places.ctypes.data) + _BYTES * i * (width + 1)
            sparse_tile(a, np.intp(right.ctypes.data) + side, c, places[i, width], width, rows)


@helper
def invert(matrix: Floats, tall: Floats, wide: Floats) -> bool:
    """Invert a padded matrix in place, a tile of pivots at a time, if every pivot is positive.

    That holds just for the M-matrices among those with nothing positive off the diagonal, and
    they need no exchange of rows. `tall` and `wide` are room for one strip of tiles each.
    """
    size = len(matrix)
    for first in range(0, size, TILE):
        for k in range(TILE):
            for j in range(size):
                wide[k, j] = matrix[first + k, j]
        for k in range(TILE):
            pivot = wide[k, first + k]
            if not pivot > 0:
                return False
            wide[k, first + k] = 1.0
            scale = 1 / pivot
            for j in range(size):
                wide[k, j] *= scale
            for i in range(TILE):
                if i != k:
                    factor, wide[i, first + k] = wide[i, first + k], 0.0
                    for j in range(size):
                        wide[i, j] -= factor * wide[k, j]
        for i in range(size):
            for k in range(TILE):
                tall[i, k], matrix[i, first + k] = -matrix[i, first + k], 0.0
        multiply(tall, wide, matrix, True)
        for k in range(TILE):
            for j in range(size):
                matrix[first + k, j] = wide[k, j]
    return True


@helper
def dot(a: Floats, b: Floats) -> float:
    """For vectors whose length is a multiple of 4. Four running sums keep the processor busy."""
    s0 = s1 = s2 = s3 = 0.0
    for i in range(len(a) // 4):
        s0 += a[4 * i] * b[4 * i]
        s1 += a[4 * i + 1] * b[4 * i + 1]
        s2 += a[4 * i + 2] * b[4 * i + 2]
        s3 += a[4 * i + 3] * b[4 * i + 3]
    return (s0 + s1) + (s2 + s3)
