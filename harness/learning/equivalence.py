"""Partly directed graphs, and the Markov equivalence classes that they stand for."""

from __future__ import annotations

import numpy as np

from harness.learning.arrays import Pattern
from harness.learning.bitsets import members


class Pdag:
    """A partly directed graph. Each list holds one bit set a variable."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.parents = [0] * size
        self.children = [0] * size
        self.neighbours = [0] * size
        """The other ends of undirected edges."""
        self.adjacent = [0] * size

    def copy(self) -> Pdag:
        other = Pdag(self.size)
        other.parents, other.children = self.parents.copy(), self.children.copy()
        other.neighbours, other.adjacent = self.neighbours.copy(), self.adjacent.copy()
        return other

    def remove(self, a: int, b: int) -> None:
        for sets in (self.parents, self.children, self.neighbours, self.adjacent):
            sets[a] &= ~(1 << b)
            sets[b] &= ~(1 << a)

    def join(self, a: int, b: int) -> None:
        """Make a - b, in place of any edge between them."""
        self.remove(a, b)
        for sets in (self.neighbours, self.adjacent):
            sets[a] |= 1 << b
            sets[b] |= 1 << a

    def orient(self, cause: int, effect: int) -> None:
        """Make cause -> effect, in place of any edge between them."""
        self.remove(cause, effect)
        self.parents[effect] |= 1 << cause
        self.adjacent[effect] |= 1 << cause
        self.children[cause] |= 1 << effect
        self.adjacent[cause] |= 1 << effect

    def cliques(self, bits: int) -> list[int]:
        """Every clique within a set, the empty one included."""
        found = [0]
        for node in members(bits):
            found += [clique | 1 << node for clique in found if not clique & ~self.adjacent[node]]
        return found

    def reachable(self, start: int, blocked: int) -> int:
        """The ends of the paths from `start` that avoid `blocked` and run against no arrow."""
        seen = frontier = 1 << start
        while frontier:
            ahead = 0
            for node in members(frontier):
                ahead |= self.children[node] | self.neighbours[node]
            frontier = ahead & ~(seen | blocked)
            seen |= frontier
        return seen

    def complete(self) -> None:
        """Direct exactly the edges that the whole equivalence class shares (Chickering 1995)."""
        order = self._extension_order()
        position = {node: index for index, node in enumerate(order)}
        parents, compelled = [0] * self.size, [0] * self.size
        earlier = 0
        for node in order:
            family = parents[node] = self.adjacent[node] & earlier
            earlier |= 1 << node
            if family:
                last = max(members(family), key=position.__getitem__)
                forced = compelled[last] & ~family or family & ~parents[last] != 1 << last
                compelled[node] = family if forced else compelled[last]
        for node, (old, new) in enumerate(zip(self.parents, compelled, strict=True)):
            if old != new:
                for parent in members(old & ~new):
                    self.join(parent, node)
                for parent in members(new & ~old):
                    self.orient(parent, node)

    def pattern(self) -> Pattern:
        matrix = np.zeros((self.size, self.size), dtype=bool)
        for node in range(self.size):
            matrix[node, list(members(self.children[node] | self.neighbours[node]))] = True
        return matrix

    def _extension_order(self) -> list[int]:
        """The causal order of a DAG with the same skeleton and colliders (Dor and Tarsi 1992)."""
        adjacent, order = self.adjacent, []
        left = waiting = (1 << self.size) - 1
        while waiting:
            node = waiting.bit_length() - 1
            waiting ^= 1 << node
            if self.children[node] & left:
                continue
            around = adjacent[node] & left
            for other in members(self.neighbours[node] & left):
                if around & ~adjacent[other] != 1 << other:
                    break
            else:
                order.append(node)
                left ^= 1 << node
                waiting |= around
        if left:
            raise ValueError("No DAG has this graph's skeleton and colliders.")
        return order[::-1]
