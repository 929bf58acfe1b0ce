"""The effects that a DAG carries, by dynamic programming: its paths can number billions."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from harness.audit.estimators.design import Design, Floats
from harness.audit.estimators.intervals import (
    Combination,
    Interval,
    product_interval,
    spreads,
    sum_interval,
)
from harness.graph.dags import Dag

MOST_PATHS_LISTED = 20
MOST_PATHS_FOLLOWED = 5_000
"""Past a mediator with several categories, a path's rank is known only once it is complete."""

Path = tuple[str, ...]


class PathModel:
    """Each node between S and Y regressed on its parents, in the design's standardised units.

    A `shift` is a change in the columns of S: a step of one unit, or from one group to another.
    """

    def __init__(
        self, design: Design, dag: Dag, protected: str, outcome: str, adjust: Sequence[str] = ()
    ) -> None:
        self.design, self.dag, self.protected, self.outcome = design, dag, protected, outcome
        self.nodes = dag.between(protected, outcome)
        self.count = dag.count_paths(protected, outcome)
        self._inside = inside = set(self.nodes)
        self.weights = np.zeros((design.width, design.width))
        """`[i, j]` is the coefficient of column i in the regression of column j."""
        self.fits = {}
        for node in self.nodes[1:]:
            # Of two parents that cannot be told apart, the one on a path keeps the effect.
            parents = sorted(dag.parents[node], key=lambda parent: parent not in inside)
            fit = self.fits[node] = design.fit([*parents, *adjust])
            for column in design.columns[node]:
                self.weights[:, column] = fit.coefficients(design.vector([column]))
        self.has_categories = any(len(design.columns[node]) > 1 for node in self.nodes[1:])

    def total(self, shift: Floats) -> float:
        return float(self._forward(shift, self.weights)[self.design.columns[self.outcome][0]])

    def interval(
        self, shift: Floats, *, avoiding: Collection[str] = (), complement: bool = False
    ) -> Interval:
        """The sum over the paths that avoid some nodes or, as `complement`, over the others."""
        closed = self.weights.copy()
        closed[:, self.design.indices(avoiding)] = 0.0
        terms = [(1.0, self.weights, ()), (-1.0, closed, avoiding)]
        flows = [
            (sign * self._forward(shift, weights), self._backward(weights), shut)
            for sign, weights, shut in (terms if complement else [(1.0, closed, avoiding)])
        ]
        combinations = []
        for node in self.nodes[1:]:
            columns = self.design.columns[node]
            gradient = np.zeros((len(columns), self.design.width))
            for arrives, leaves, shut in flows:
                if node not in shut:
                    gradient += np.outer(leaves[columns], arrives)
            # The gradient has rank one, but for a complement past a mediator with categories.
            for left, size, right in zip(*_factors(gradient), strict=True):
                response = self.design.vector(columns, left)
                combinations.append(Combination(self.fits[node], response, size * right))
        target = self.design.columns[self.outcome][0]
        estimate = float(sum(arrives[target] for arrives, _, _ in flows))
        return sum_interval(estimate, spreads(self.design, combinations))

    def largest(self, shift: Floats) -> tuple[list[tuple[Path, Interval]], float]:
        """The largest paths, and the path mass: the sum of the sizes of all path effects."""
        if not self.count:
            return [], 0.0
        paths, effects = self._search(shift)
        if len(paths) == self.count:
            mass = float(np.abs(effects).sum())
        else:
            target = self.design.columns[self.outcome][0]
            mass = float(self._forward(np.abs(shift), np.abs(self.weights))[target])
        listed = paths[:MOST_PATHS_LISTED]
        links = [self._links(path, shift) for path in listed]
        answers = iter(spreads(self.design, [link for chain in links for link in chain]))
        return [
            (path, product_interval(float(effect), [next(answers) for _ in chain]))
            for path, effect, chain in zip(listed, effects, links, strict=False)
        ], mass

    def _search(self, shift: Floats) -> tuple[list[Path], Floats]:
        """Carry the largest beginnings of paths from each node to the next."""
        keep = MOST_PATHS_FOLLOWED if self.has_categories else MOST_PATHS_LISTED
        paths: dict[str, list[Path]] = {self.protected: [(self.protected,)]}
        flows = {self.protected: shift[self.design.columns[self.protected]][None]}
        for node in self.nodes[1:]:
            parents = [parent for parent in self.dag.parents[node] if parent in self._inside]
            flow = np.vstack([flows[parent] @ self._block(parent, node) for parent in parents])
            # Rounding leaves ties to the order of the nodes, not to the processor.
            size = np.abs(flow).sum(axis=1).astype(np.float32)
            best = np.argsort(-size, kind="stable")[:keep]
            starts = [path for parent in parents for path in paths[parent]]
            paths[node], flows[node] = [(*starts[i], node) for i in best], flow[best]
        return paths[self.outcome], flows[self.outcome][:, 0]

    def _links(self, path: Path, shift: Floats) -> list[Combination]:
        columns, vector = self.design.columns, self.design.vector
        blocks = [self._block(*edge) for edge in pairwise(path)]
        arrives, leaves = [shift[columns[self.protected]]], [np.ones(1)]
        for ahead, behind in zip(blocks[:-1], blocks[:0:-1], strict=True):
            arrives.append(arrives[-1] @ ahead)
            leaves.insert(0, behind @ leaves[0])
        return [
            Combination(self.fits[node], vector(columns[node], out), vector(columns[parent], into))
            for (parent, node), into, out in zip(pairwise(path), arrives, leaves, strict=True)
        ]

    def _block(self, cause: str, effect: str) -> Floats:
        rows, columns = self.design.columns[cause], self.design.columns[effect]
        return self.weights[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

    def _forward(self, shift: Floats, weights: Floats) -> Floats:
        """How far each column moves when S does."""
        moved = shift.copy()
        for column in self.design.indices(self.nodes[1:]):
            moved[column] = moved @ weights[:, column]
        return moved

    def _backward(self, weights: Floats) -> Floats:
        """How far Y moves when each column does."""
        carried = self.design.vector(self.design.columns[self.outcome])
        for column in reversed(self.design.indices(self.nodes[:-1])):
            carried[column] = weights[column] @ carried
        return carried


def _factors(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    if len(matrix) == 1:
        return np.ones((1, 1)), np.ones(1), matrix
    left, sizes, right = np.linalg.svd(matrix, full_matrices=False)
    return left.T[:2], sizes[:2], right[:2]
