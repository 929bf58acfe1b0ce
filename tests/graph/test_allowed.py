"""The DAGs that a graph allows, against brute force."""

import random
from itertools import combinations, permutations, product

import pytest

from harness import Graph
from harness.graph import acyclic_subset
from harness.graph.allowed import DRAWS, allowed_dags

SQUARE = ["ab", "bc", "cd", "da"]


def colliders(edges):
    joined = set(map(frozenset, edges))
    pairs = combinations(edges, 2)
    return sum(b == d and frozenset((a, c)) not in joined for (a, b), (c, d) in pairs)


def by_brute_force(graph):
    for arrows in {frozenset(acyclic_subset(order)) for order in permutations(graph.edges)}:
        ways = product(*((line, line[::-1]) for line in graph.undirected))
        dags = [edges for way in ways if Graph(graph.nodes, edges := arrows | set(way)).is_dag]
        fewest = min(map(colliders, dags))
        yield from (dag for dag in dags if colliders(dag) == fewest)


@pytest.mark.parametrize("seed", range(30))
def test_each_allowed_dag_is_listed_once(seed):
    chance = random.Random(seed)
    pairs = list(permutations("abcde", 2))
    graph = Graph("abcde", chance.sample(pairs, seed % 6), chance.sample(pairs, 6))
    allowed = allowed_dags(graph)
    assert sorted(map(sorted, allowed.dags)) == sorted(map(sorted, by_brute_force(graph)))
    assert not allowed.sampled


def test_a_collider_is_made_only_where_it_must_be_and_is_owned_up_to():
    chain, square = (allowed_dags(Graph("abcd", [], each)) for each in (["ab", "bc"], SQUARE))
    assert (len(chain.dags), chain.new_colliders) == (3, False)
    assert ({*map(colliders, square.dags)}, square.new_colliders) == ({1}, True)


@pytest.mark.parametrize("kind", ["edges", "undirected"])
def test_too_many_dags_are_drawn_from(kind):
    allowed = allowed_dags(Graph("abcdefg", **{kind: permutations("abcdefg", 2)}))
    assert allowed.sampled and DRAWS / 2 < len(allowed.dags) <= DRAWS
    assert all(len(dag) == 21 and Graph("abcdefg", dag).is_dag for dag in allowed.dags)
