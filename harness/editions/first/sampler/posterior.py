"""Average over DAGs by sampling causal orders (Friedman and Koller, 2003).

Each variable has a short list of possible parents, and a table of the weight of every subset of
them. Summing that table over subsets once makes the weight of an order a few look-ups.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from harness.learning.arrays import Floats

CHAINS = 4
SWEEPS = 60
WARM_UP = 20
_IMPOSSIBLE = -1e30


class Families:
    """The fit of each variable under every subset of its possible parents. Bit i is parent i.

    `faint` is the chance that an edge is too weak to show in the data. The data can then speak
    against an edge only so far, and an edge that is well attested otherwise can stand.
    """

    def __init__(
        self,
        parents: Sequence[Sequence[int]],
        fit: Callable[[int, list[int]], float],
        most_parents: int,
        faint: float = 0.0,
    ) -> None:
        self.parents = [list(each) for each in parents]
        self.members = [_members(len(each)) for each in parents]
        self.fits = [
            np.array(
                [
                    fit(child, chosen) if len(chosen) <= most_parents else _IMPOSSIBLE
                    for chosen in (np.compress(row, each).tolist() for row in self.members[child])
                ]
            )
            for child, each in enumerate(self.parents)
        ]
        if faint:
            self.fits = [_subset_sums(f, math.log(faint), math.log1p(-faint)) for f in self.fits]


class Posterior:
    """`prior[i, j]` is the log-weight that the edge i → j has before the data are seen."""

    def __init__(self, families: Families, prior: Floats, seed: int) -> None:
        self._random = random.Random(seed)
        self._size = len(families.parents)
        self._weights = [
            fits + members @ prior[parents, child]
            for child, (fits, members, parents) in enumerate(
                zip(families.fits, families.members, families.parents, strict=True)
            )
        ]
        self._sums = [_subset_sums(weights).tolist() for weights in self._weights]
        self._bits = [
            {parent: 1 << i for i, parent in enumerate(each)} for each in families.parents
        ]
        self._allowed = np.array([masks for _ in range(CHAINS) for masks in self._chain()])
        """For each sampled order, the possible parents that stand before each variable."""

    def edges(self) -> Floats:
        """The probability of each edge."""
        found = np.zeros((self._size, self._size))
        for child, bits in enumerate(self._bits):
            sums, allowed = np.array(self._sums[child]), self._allowed[:, child]
            for parent, bit in bits.items():
                found[parent, child] = 1 - np.exp(sums[allowed & ~bit] - sums[allowed]).mean()
        return found

    def dags(self, each_order: int = 2) -> Iterator[list[tuple[int, int]]]:
        """DAGs drawn from the posterior."""
        for allowed in self._allowed:
            drawn = [self._draw_parents(*each, each_order) for each in enumerate(allowed)]
            for families in zip(*drawn, strict=True):
                yield [(parent, child) for child, each in enumerate(families) for parent in each]

    def _draw_parents(self, child: int, allowed: int, count: int) -> list[list[int]]:
        weights = self._weights[child]
        subsets = np.flatnonzero(np.arange(len(weights)) & ~allowed == 0)
        running = np.exp(weights[subsets] - self._sums[child][allowed]).cumsum()
        picks = running.searchsorted([self._random.random() * running[-1] for _ in range(count)])
        bits = self._bits[child].items()
        return [[parent for parent, bit in bits if subset & bit] for subset in subsets[picks]]

    def _chain(self) -> Iterator[list[int]]:
        order = sorted(range(self._size), key=lambda _: self._random.random())
        place = {node: index for index, node in enumerate(order)}
        allowed = [
            sum(bit for parent, bit in bits.items() if place[parent] < place[child])
            for child, bits in enumerate(self._bits)
        ]
        for sweep in range(WARM_UP + SWEEPS):
            # The chain cools slowly, so that it does not settle on the nearest peak.
            sharpness = min(1.0, (sweep + 1) / WARM_UP) ** 2
            for node in range(self._size):
                self._move(node, order, allowed, sharpness)
            if sweep >= WARM_UP:
                yield list(allowed)

    def _move(self, node: int, order: list[int], allowed: list[int], sharpness: float) -> None:
        """Draw a new place for `node`, given the order of the others."""
        order.remove(node)
        own, sums = self._bits[node], self._sums
        mask, others, weights = 0, 0.0, [sums[node][0]]
        for other in order:
            mask |= own.get(other, 0)
            if bit := self._bits[other].get(node):
                others += sums[other][allowed[other] & ~bit] - sums[other][allowed[other] | bit]
            weights.append(sums[node][mask] + others)
        top = max(weights)
        chances = [math.exp((weight - top) * sharpness) for weight in weights]
        [place] = self._random.choices(range(len(weights)), chances)
        allowed[node] = sum(own.get(other, 0) for other in order[:place])
        for index, other in enumerate(order):
            if bit := self._bits[other].get(node):
                allowed[other] = allowed[other] | bit if index >= place else allowed[other] & ~bit
        order.insert(place, node)


def _members(count: int) -> Floats:
    return (np.arange(1 << count)[:, None] >> np.arange(count) & 1).astype(float)


def _subset_sums(weights: Floats, left_out: float = 0.0, kept: float = 0.0) -> Floats:
    """For each set, the log of the summed weights of its subsets.

    A subset's log-weight gains `kept` for each member that it has, and `left_out` for each other.
    """
    sums = weights.copy()
    for bit in range(len(sums).bit_length() - 1):
        halves = sums.reshape(-1, 2, 1 << bit)
        halves[:, 1] = np.logaddexp(halves[:, 0] + left_out, halves[:, 1] + kept)
    return sums
