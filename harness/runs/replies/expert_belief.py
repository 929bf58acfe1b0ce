"""What the simulated expert believes: a mistaken graph and a mistaken causal order.

`balanced` keeps a share `accuracy` of the true edges. Of the others a third are reversed and the
rest missing, and as many are invented as are missing, so its precision and recall both equal the
accuracy. Half of the invented edges are indirect causes taken for direct ones.

`flooding` and `sparse` err as GPT-4 models did in published runs. Asked pair by pair, those gave
two to six times the true number of edges, with most true ones among them; asked for a whole graph,
about ten edges, 70% of them right. `worthless` is as sure of itself as `balanced`, but about a
graph whose names were shuffled.
"""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from harness.errors import InputError
from harness.graph import Edge, Graph
from harness.graph.dags import Dag
from harness.records.cells import SIMULATED_MODEL

ACCURACY = 0.75
NOISE = 0.05
"""The chance that a sample forgets an edge. As many random edges slip in, on average."""
PROFILES = {"balanced": ACCURACY, "flooding": 0.85, "sparse": 0.7, "worthless": ACCURACY}
"""Each with its usual accuracy, which is recall for `flooding` and precision for `sparse`."""

_FLOOD = 2, 6
_SPARSE_EDGES = 10
# Of every 100 edges that the real models claimed, these were the wrong ones.
_INDIRECT, _UNRELATED, _BACKWARDS = 33, 28, 1
_MOVES_A_VARIABLE = 20


@dataclass(frozen=True)
class Belief:
    graph: Graph
    order: tuple[str, ...]
    """Causes first. Its mistakes are the same in every reply, as a real model's are."""
    noise: float


def expert_settings(model: str) -> dict[str, float]:
    """The numbers in a name such as `simulated-expert[accuracy=0.5,noise=0]`."""
    return _profile_and_numbers(model)[1]


def expert_belief(
    truth: Graph, model: str, seed: str, shown: Mapping[str, str] | None = None
) -> Belief:
    """The belief of the expert that `model` names. `shown` gives the names that prompts use."""
    profile, numbers = _profile_and_numbers(model)
    accuracy, chance = numbers["accuracy"], random.Random(seed)
    nodes = truth.nodes
    if profile == "worthless":
        truth = truth.renamed(dict(zip(nodes, chance.sample(nodes, len(nodes)), strict=True)))
    count = len(truth.edges)
    if profile == "flooding":
        claims = count * _FLOOD[0] * (_FLOOD[1] / _FLOOD[0]) ** chance.random()
        edges = _claimed(truth, round(accuracy * count), round(claims), chance)
    elif profile == "sparse":
        claims = min(_SPARSE_EDGES, count)
        edges = _claimed(truth, round(accuracy * claims), claims, chance)
    else:
        edges = _mistaken(truth, accuracy, chance)
    order = _mistaken_order(truth, numbers.get("order", (1 + accuracy) / 2), chance)
    names = shown or {}
    graph = Graph(nodes, edges).renamed(names)
    return Belief(graph, tuple(names.get(node, node) for node in order), numbers["noise"])


def _profile_and_numbers(model: str) -> tuple[str, dict[str, float]]:
    profile, numbers = "balanced", {}
    given = model.removeprefix(SIMULATED_MODEL).replace(" ", "")
    for entry in given.removeprefix("[").removesuffix("]").split(",") if given else ():
        name, _, value = entry.partition("=")
        if name == "profile" and value in PROFILES:
            profile = value
        elif re.fullmatch(r"(accuracy|noise|order)=\d*\.?\d+", entry) and float(value) <= 1:
            numbers[name] = float(value)
        else:
            raise InputError(
                f"{model} is no simulated expert; write {SIMULATED_MODEL}[accuracy=0.75,noise=0.05]"
                ", with numbers from 0 to 1. It also takes order=0.85, and profile= one of "
                f"{', '.join(PROFILES)}."
            )
    return profile, {"accuracy": PROFILES[profile], "noise": NOISE, **numbers}


def _claimed(truth: Graph, right: int, claims: int, chance: random.Random) -> list[Edge]:
    """`right` true edges, and wrong ones of the real models' kinds until there are `claims`."""
    edges = chance.sample(truth.edges, len(truth.edges))
    dag = Dag(truth.nodes, truth.edges)
    below = {node: dag.descendants(node) for node in truth.nodes}
    pairs = [pair for pair in permutations(truth.nodes, 2) if pair not in dag.edges]
    chance.shuffle(pairs)
    unrelated = {
        frozenset((a, b)): (a, b) for a, b in pairs if a not in below[b] and b not in below[a]
    }
    kinds = [
        [(cause, effect) for cause, effect in pairs if effect in below[cause]],
        list(unrelated.values()),
        [(effect, cause) for cause, effect in edges[right:]],
    ]
    belief = edges[:right]
    while len(belief) < claims and (kinds[0] or kinds[1]):
        [kind] = chance.choices(kinds, (_INDIRECT, _UNRELATED, _BACKWARDS))
        if kind:
            belief.append(kind.pop())
    return belief


def _mistaken_order(truth: Graph, forwards: float, chance: random.Random) -> list[str]:
    """A causal order, with variables moved until a share `forwards` of the edges run with it."""
    dag = Dag(truth.nodes, truth.edges)
    times: dict[str, float] = {}
    for node in dag.order:
        times[node] = max((times[each] for each in dag.parents[node]), default=0) + chance.random()
    order = sorted(times, key=times.__getitem__)

    def miss(order: Sequence[str]) -> float:
        place = {node: index for index, node in enumerate(order)}
        right = sum(place[cause] < place[effect] for cause, effect in truth.edges)
        return abs(right - forwards * len(truth.edges))

    missed = miss(order)
    for _ in range(_MOVES_A_VARIABLE * len(order)):
        if missed <= 0.5:
            break
        moved = list(order)
        moved.insert(chance.randrange(len(order)), moved.pop(chance.randrange(len(order))))
        if (now := miss(moved)) <= missed:
            order, missed = moved, now
    return order


def _mistaken(truth: Graph, accuracy: float, chance: random.Random) -> list[Edge]:
    def whole(number: float) -> int:
        return int(number + chance.random())

    edges = chance.sample(truth.edges, len(truth.edges))
    wrong = whole((1 - accuracy) * len(edges))
    flipped = whole(wrong / 3)
    belief = edges[wrong:] + [(effect, cause) for cause, effect in edges[:flipped]]
    dag = Dag(truth.nodes, truth.edges)
    below = {node: dag.descendants(node) for node in truth.nodes}
    taken = {frozenset(edge) for edge in truth.edges}
    pairs = list(permutations(truth.nodes, 2))
    chance.shuffle(pairs)

    def invent(candidates: Iterable[Edge], count: int) -> None:
        for pair in candidates:
            if len(belief) < count and frozenset(pair) not in taken:
                taken.add(frozenset(pair))
                belief.append(pair)

    indirect = [(cause, effect) for cause, effect in pairs if effect in below[cause]]
    invent(indirect, len(belief) + whole((wrong - flipped) / 2))
    invent([(cause, effect) for cause, effect in pairs if effect not in below[cause]], len(edges))
    return belief
