"""`Knowledge`: what is known about the edges before any data are seen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.errors import InputError
from harness.graph.graph import Graph
from harness.graph.reachability import Edge, GrowingDag, acyclic_subset, reachable
from harness.sentences import Sentence, listed

_MOST_EDGES_LISTED = 10


@dataclass(frozen=True)
class Knowledge:
    """Tiers, forbidden edges and required edges. It is false when it says nothing.

    `read_knowledge` makes one from text, with wildcards. Knowledge that contradicts
    itself raises an `InputError` that names the edge.

    Args:
        tiers: Groups of variables, the earliest first. No edge runs from a later tier to an
            earlier one. Edges within a tier, and those of a variable in no tier, are free.
        forbidden: (cause, effect) pairs that are not edges. The reverse edge stays possible.
        required: (cause, effect) pairs that are edges.

    Example:
        >>> known = Knowledge(tiers=[["age", "sex"], ["income"]], forbidden=[("age", "sex")])
        >>> known.allows("sex", "income"), known.allows("income", "sex")
        (True, False)
    """

    tiers: Sequence[Sequence[str]] = ()
    forbidden: Sequence[Edge] = ()
    required: Sequence[Edge] = ()

    def __post_init__(self) -> None:
        groups = ([tier] if isinstance(tier, str) else tier for tier in self.tiers)
        object.__setattr__(self, "tiers", tuple(tuple(dict.fromkeys(g)) for g in groups if g))
        for kind in ("forbidden", "required"):
            edges = dict.fromkeys((cause, effect) for cause, effect in getattr(self, kind))
            object.__setattr__(self, kind, tuple(edges))
        self._refuse_contradictions()

    def __bool__(self) -> bool:
        return len(self.tiers) > 1 or bool(self.forbidden or self.required)

    @property
    def variables(self) -> tuple[str, ...]:
        """Every variable that it names."""
        groups = (*self.tiers, *self.forbidden, *self.required)
        return tuple(dict.fromkeys(name for group in groups for name in group))

    def allows(self, cause: str, effect: str) -> bool:
        """Whether the edge may stand: it is not forbidden, against the tiers or a required edge."""
        return not (
            cause == effect or (cause, effect) in self._barred or self.precedes(effect, cause)
        )

    def precedes(self, earlier: str, later: str) -> bool:
        """Whether the tiers, or a chain of required edges, put one variable before the other."""
        return earlier != later and later in self._later.get(earlier, ())

    def forbidding(self, edges: Iterable[Edge]) -> Knowledge:
        """The same knowledge, with these edges forbidden too."""
        return replace(self, forbidden=(*self.forbidden, *edges))

    def among(self, names: Iterable[str]) -> Knowledge:
        """What it says about these variables alone."""
        kept = set(names)
        return Knowledge(
            [[name for name in tier if name in kept] for tier in self.tiers],
            [edge for edge in self.forbidden if kept.issuperset(edge)],
            [edge for edge in self.required if kept.issuperset(edge)],
        )

    def edit(self, graph: Graph) -> tuple[Graph, list[Edge]]:
        """The graph made to obey and to hold no cycle, and the edges that went to break cycles.

        An edge that is not allowed goes, a required one is added, and an undirected one that is
        allowed one way only is directed that way.
        """
        lines = [(a, b) for a, b in graph.undirected if self.allows(a, b) and self.allows(b, a)]
        free = {*lines, *((b, a) for a, b in lines)}
        pointed = [arc for arc in graph.arcs[len(graph.edges) :] if self.allows(*arc)]
        stated = replace(self, required=())
        found = [edge for edge in (*graph.edges, *pointed) if stated.allows(*edge)]
        required = self.among(graph.nodes).required
        wanted = [edge for edge in dict.fromkeys([*required, *found]) if edge not in free]
        kept = set(acyclic_subset(edge for edge in wanted if self.allows(*edge)))
        gone = set(graph.arcs) - kept - free
        confidence = {edge: value for edge, value in graph.confidence.items() if edge not in gone}
        edited = replace(graph, edges=tuple(kept), undirected=tuple(lines), confidence=confidence)
        return edited, [edge for edge in wanted if edge not in kept]

    def imposed_on(self, graph: Graph, method: str) -> Graph:
        """The edited graph of a `method` that searched without the knowledge, which it now says."""
        if not self:
            return graph
        edited = self.edit(graph)[0]
        before, after = set(graph.arcs), set(edited.arcs)
        removed = [arc for arc in graph.arcs if arc not in after]
        added = [arc for arc in edited.arcs if arc not in before]
        changes = [Sentence("ruled-out", edges=listed(removed, _MOST_EDGES_LISTED))] * bool(removed)
        changes += [Sentence("added", edges=listed(added, _MOST_EDGES_LISTED))] * bool(added)
        return edited.with_warnings(
            Sentence("edited-afterwards", method=method, changes=changes or [Sentence("unchanged")])
        )

    @cached_property
    def _barred(self) -> frozenset[Edge]:
        return frozenset(self.forbidden)

    @cached_property
    def _later(self) -> dict[str, set[str]]:
        steps = self._tier_steps()
        for cause, effect in self.required:
            steps[cause].append(effect)
        return {name: reachable(steps, name) for name in steps}

    def _tier_steps(self) -> defaultdict[str, list[str]]:
        steps: defaultdict[str, list[str]] = defaultdict(list)
        for tier, following in zip(self.tiers, self.tiers[1:], strict=False):
            steps.update({name: list(following) for name in tier})
        return steps

    def _refuse_contradictions(self) -> None:
        place: dict[str, int] = {}
        for index, tier in enumerate(self.tiers):
            for name in tier:
                if place.setdefault(name, index) != index:
                    raise InputError(f"{name} is in two tiers; keep it in one.")
        for cause, effect in (*self.forbidden, *self.required):
            if cause == effect:
                raise InputError(f"The edge {cause} -> {effect} is a self-loop; remove it.")
        dag, steps = GrowingDag(), self._tier_steps()
        for cause, effect in self.required:
            edge = f"{cause} -> {effect}"
            if (cause, effect) in self._barred:
                raise InputError(f"{edge} is both forbidden and required; choose one.")
            if not dag.add((cause, effect)):
                raise InputError(
                    f"The required edges form a cycle, which {edge} closes; leave one of them out."
                )
            if cause in reachable(steps, effect):
                raise InputError(
                    f"{edge} is required, but the tiers{_with_required(place, cause, effect)} put "
                    f"{effect} before {cause}; change one of them."
                )
            steps[cause].append(effect)


def _with_required(place: Mapping[str, int], cause: str, effect: str) -> str:
    by_tiers_alone = cause in place and effect in place and place[effect] < place[cause]
    return "" if by_tiers_alone else " and the other required edges"
