"""Prior knowledge as matrices over the columns of an array."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from harness.graph import Knowledge
from harness.learning.arrays import Pattern


@dataclass(frozen=True, eq=False)
class EdgeRules:
    """In each matrix, `[i, j]` speaks of the edge i -> j."""

    allowed: Pattern
    required: Pattern
    precedes: Pattern
    """Whether i must stand before j in a causal order. It is transitive."""

    @classmethod
    def of(cls, knowledge: Knowledge, names: Sequence[str]) -> EdgeRules:
        size, required = len(names), set(knowledge.required)
        if not knowledge:
            return cls(~np.eye(size, dtype=bool), *np.zeros((2, size, size), dtype=bool))

        def matrix(holds: Callable[[str, str], bool]) -> Pattern:
            return np.array([holds(a, b) for a in names for b in names], bool).reshape(size, size)

        return cls(
            matrix(knowledge.allows),
            matrix(lambda a, b: (a, b) in required),
            matrix(knowledge.precedes),
        )
