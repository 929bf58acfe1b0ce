"""One tile of a matrix product, with its sums held in vector registers.

The compiler finds no such code by itself for rows as short as ours. Each lane is an ordinary
multiplication and addition, so the width of a processor's registers changes no bit.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

TILE = 4
"""A tile's height. Matrices are padded with zeros to a multiple of it."""
SPARSE_LANES = 32


def tile_of(height: int, lanes: int, *, sparse: bool = False) -> Any:
    """A function of (left, right, out, terms, width, setting), for one shape of tile.

    The first three are the addresses of the tile's corner in each matrix. A row of `left` has
    `terms` numbers, and a row of the others `width`. If `setting` is not 0 the product is added to
    `out`; for a `sparse` tile it is instead the address of the rows of `right` that the terms meet.
    """
    number, small = ir.DoubleType(), ir.IntType(32)
    vector = ir.VectorType(number, lanes)

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        left, right, out, terms, width, setting = arguments
        index = terms.type

        def pointer(corner: Any, row: Any, stride: Any, column: Any, kind: Any) -> Any:
            offset = builder.add(builder.mul(row, stride), column)
            cell = builder.gep(builder.inttoptr(corner, number.as_pointer()), [offset])
            return builder.bitcast(cell, kind.as_pointer())

        targets = [pointer(out, index(i), width, index(0), vector) for i in range(height)]
        add = ir.IntType(1)(0) if sparse else builder.icmp_signed("!=", setting, index(0))
        starts = [builder.select(add, builder.load(at, align=8), vector(None)) for at in targets]
        entry, loop, end = builder.block, builder.append_basic_block(), builder.append_basic_block()
        builder.branch(loop)

        builder.position_at_end(loop)
        k, sums = builder.phi(index), [builder.phi(vector) for _ in targets]
        row = builder.load(pointer(setting, index(0), width, k, index)) if sparse else k
        strip = builder.load(pointer(right, row, width, index(0), vector), align=8)
        totals = []
        for i, total in enumerate(sums):
            factor = builder.load(pointer(left, index(i), terms, k, number))
            first = builder.insert_element(vector(None), factor, small(0))
            spread = builder.shuffle_vector(first, first, ir.VectorType(small, lanes)(None))
            totals.append(builder.fadd(total, builder.fmul(spread, strip)))
        following = builder.add(k, index(1))
        for value, start, step in zip(
            [k, *sums], [index(0), *starts], [following, *totals], strict=True
        ):
            value.add_incoming(start, entry)
            value.add_incoming(step, loop)
        builder.cbranch(builder.icmp_signed("<", following, terms), loop, end)

        builder.position_at_end(end)
        for at, total in zip(targets, totals, strict=True):
            builder.store(total, at, align=8)

    @intrinsic
    def tile(_: Any, left: Any, right: Any, out: Any, terms: Any, width: Any, setting: Any) -> Any:
        return types.none(*[types.intp] * 6), generate

    return tile


narrow_tile, wide_tile = tile_of(TILE, TILE), tile_of(TILE, 2 * TILE)
sparse_tile = tile_of(1, SPARSE_LANES, sparse=True)
