"""Matrix arithmetic in a fixed order of operations, for the compiled searches."""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from harness.learning.arrays import Floats
from harness.learning.compiling import helper

TILE = 4
"""Matrices are padded with zeros to a multiple of this."""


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


@intrinsic
def _add_tile(_: Any, left: Any, right: Any, out: Any, row: Any, column: Any) -> Any:
    """Add one tile of `left @ right` to `out`, holding its sums in vector registers.

    The compiler finds no such code by itself for rows as short as ours. Each lane is an ordinary
    multiplication and addition, so the width of a processor's registers changes no bit.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        a, b, c = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments[:3], strict=True)
        )
        top, side = arguments[3:]
        vector = ir.VectorType(ir.DoubleType(), TILE)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), TILE), None)

        def address(array: Any, i: Any, j: Any, kind: Any) -> Any:
            offset = builder.add(builder.mul(i, builder.extract_value(array.shape, 1)), j)
            return builder.bitcast(builder.gep(array.data, [offset]), kind.as_pointer())

        rows = [builder.add(top, top.type(i)) for i in range(TILE)]
        targets = [address(c, i, side, vector) for i in rows]
        sums = [cgutils.alloca_once_value(builder, builder.load(at, align=8)) for at in targets]
        with cgutils.for_range(builder, builder.extract_value(a.shape, 1)) as loop:
            strip = builder.load(address(b, loop.index, side, vector), align=8)
            for i, total in zip(rows, sums, strict=True):
                factor = builder.load(address(a, i, loop.index, vector.element))
                lanes = builder.insert_element(vector(None), factor, ir.IntType(32)(0))
                term = builder.fmul(builder.shuffle_vector(lanes, lanes, first_lane), strip)
                builder.store(builder.fadd(builder.load(total), term), total)
        for at, total in zip(targets, sums, strict=True):
            builder.store(builder.load(total), at, align=8)

    matrix = types.float64[:, ::1]
    return types.none(matrix, matrix, matrix, types.intp, types.intp), generate


@helper
def add_product(left: Floats, right: Floats, out: Floats) -> None:
    """`out += left @ right`, for padded matrices."""
    for row in range(0, out.shape[0], TILE):
        for column in range(0, out.shape[1], TILE):
            _add_tile(left, right, out, row, column)  # type: ignore[call-arg]


@helper
def multiply(left: Floats, right: Floats, out: Floats) -> None:
    out.fill(0.0)
    add_product(left, right, out)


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
        add_product(tall, wide, matrix)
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
