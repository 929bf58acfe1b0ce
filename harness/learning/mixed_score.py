"""A score for tables that hold categories beside numbers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from harness.learning.arrays import Floats
from harness.learning.indicators import indicators
from harness.learning.scores import GaussianEvidence, Score


class MixedEvidence(Score):
    """`GaussianEvidence`, with each `categorical` column read as one 0/1 column a state.

    By the chain rule a variable's term is the sum of its columns' terms, each given the parents'
    columns and its own earlier ones.
    """

    def __init__(self, data: Floats, categorical: Sequence[bool]) -> None:
        super().__init__(data)
        table = indicators(data, categorical)
        self._columns = [range(*ends) for ends in pairwise(table.starts.tolist())]
        shape = np.broadcast_to(0.0, (self.rows, len(table.related)))
        self._evidence = GaussianEvidence(shape, table.related)

    def gains(self, child: int, parents: tuple[int, ...]) -> Floats:
        gains = np.zeros(self.size)
        for other in set(range(self.size)) - {child, *parents}:
            gains[other] = self.local(child, (*parents, other)) - self.local(child, parents)
        return gains

    def _local(self, child: int, parents: tuple[int, ...]) -> float:
        given = [column for parent in parents for column in self._columns[parent]]
        own = self._columns[child]
        return sum(
            self._evidence._local(column, (*given, *own[:index]))
            for index, column in enumerate(own)
        )
