from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.special import multigammaln

from harness.data import random_dag, random_weights, sample_linear
from harness.editions.sampler import order_sample
from harness.editions.sampler.count_likelihood import CountLikelihood
from harness.editions.sampler.families import FamilyTables
from harness.editions.sampler.likelihood import LinearLikelihood
from harness.editions.sampler.log_units import UNIT, below, stream_from
from harness.editions.sampler.order_sample import GraphPrior, OrderSample
from harness.editions.sampler.shortlists import shortlisted
from harness.graph import Knowledge
from harness.learning.edge_rules import EdgeRules
from harness.learning.scores import DirichletEvidence, GaussianEvidence

TRUTH = random_dag(8, 10, 3)
VALUES = sample_linear(TRUTH, random_weights(TRUTH, 3), 200, 3).to_numpy()
NAMES = "abcd"


class Tabled:
    """Fits looked up by the child, and by its parents as bits."""

    credence, is_cheap = 1.0, True

    def __init__(self, fits, faint=0.0):
        self.fits, self.faint = fits, faint

    def subsets(self, child, given, optional):
        picks = product(*([0, 1 << each] for each in reversed(optional)))
        return self.fits[child, [sum(pick) + sum(1 << each for each in given) for pick in picks]]


def families(evidence, knowledge):
    rules = EdgeRules.of(knowledge, NAMES)
    return shortlisted(evidence, rules, np.zeros((4, 4)), rules.allowed, seed=0)


def enumerated(fits, prior, rules):
    """Each edge's chance, and the log-evidence, over every order and DAG."""
    chances, total, prior_total = np.zeros((4, 4)), 0.0, 0.0
    for order in permutations(range(4)):
        pairs = list(combinations(order, 2))
        for present in product([False, True], repeat=6):
            dag = np.zeros((4, 4), dtype=bool)
            dag[*np.transpose(pairs)] = present
            weight = np.exp(prior.odds[dag].sum() + sum(prior.lead[each] for each in pairs) / 2)
            prior_total += weight
            obeys = not (dag & ~rules.allowed).any() and not (rules.required & ~dag).any()
            if obeys and not any(rules.precedes[later, first] for first, later in pairs):
                weight *= np.exp(fits[range(4), (1 << np.arange(4)) @ dag].sum())
                total += weight
                chances += weight * dag
    return chances / total, np.log(total / prior_total)


@pytest.mark.parametrize(
    "knowledge",
    [Knowledge(), Knowledge(tiers=["d", "a"], forbidden=[("a", "b")], required=[("c", "b")])],
    ids=["free", "bound"],
)
def test_it_agrees_with_enumeration(knowledge, monkeypatch):
    monkeypatch.setattr(order_sample, "STEPS", 400)
    monkeypatch.setattr(order_sample, "SWEEPS", 400)
    stream = np.random.RandomState(0)
    fits, odds, lead = 2 * stream.normal(size=(4, 16)), *stream.normal(size=(2, 4, 4))
    tables, prior = families(Tabled(fits), knowledge), GraphPrior(odds, lead - lead.T)
    exact, evidence = enumerated(fits, prior, tables.rules)
    sample = OrderSample(tables, prior, seed=0)
    assert sample.edges() == pytest.approx(exact, abs=0.03)
    drawn = np.zeros((4, 4))
    for dag in sample.dags(2000):
        for edge in dag:
            drawn[edge] += 1 / 2000
    assert drawn == pytest.approx(exact, abs=0.05)
    if not knowledge:
        assert sample.log_evidence() == pytest.approx(evidence, abs=0.1)


def test_the_generator_is_splitmix64():
    # The published first output for the seed 0, of which the top 52 bits are used.
    with np.errstate(over="ignore"):
        assert below.py_func(1 << 52, stream_from(0)) == 0xE220A8397B1DCDAF >> 12


def test_the_data_speak_against_a_faint_edge_only_so_far():
    fits = np.tile([-50.0 * each.bit_count() for each in range(16)], (4, 1))
    rules = EdgeRules.of(Knowledge(), NAMES)
    tables = FamilyTables(Tabled(fits, faint=0.25), rules, [[1, 2], [], [], []])
    weights = tables.weights(np.zeros((4, 4), dtype=int))[0]
    assert np.exp(weights / UNIT) == pytest.approx([1, 0.25, 0.25, 0.0625], rel=0.01)


def test_gaussian_evidence_matches_the_wishart_integral():
    values = VALUES
    freedom, score = len(values) - 1, GaussianEvidence(values)
    scale = np.corrcoef(values.T) * freedom + np.eye(8)

    def evidence(columns):
        size, determinant = len(columns), np.linalg.slogdet(scale[np.ix_(columns, columns)])[1]
        before, after = (3 + size) / 2, (3 + size + freedom) / 2
        return multigammaln(after, size) - multigammaln(before, size) - after * determinant

    assert score.local(0, [2, 5]) == pytest.approx(evidence([0, 2, 5]) - evidence([2, 5]))
    gain = score.local(0, [2, 4, 5]) - score.local(0, [2, 5])
    assert score.gains(0, (2, 5))[4] == pytest.approx(gain)


def test_every_subset_of_categories_scores_as_it_does_alone():
    codes = np.digitize(VALUES, [-1, 0.5]).astype(float)
    fits, alone = (
        CountLikelihood(codes).subsets(0, [7], [1, 2, 3, 4, 5]),
        DirichletEvidence(codes, 8),
    )
    for bits in range(32):
        parents = [k + 1 for k in range(5) if bits >> k & 1]
        wanted = alone.local(0, [7, *parents]) if len(parents) < 5 else -np.inf
        assert fits[bits] == pytest.approx(wanted)
    assert CountLikelihood(codes).gains(0, [1, 2])[3:] == pytest.approx(alone.gains(0, (1, 2))[3:])


def test_equivalent_dags_score_alike_on_a_mixed_table():
    values = np.column_stack([VALUES[:, :2], np.digitize(VALUES[:, 2], [-1, 0, 1]), np.ones(200)])
    evidence = LinearLikelihood(values, [False, False, True, False])

    def complete(order):
        return sum(evidence.subsets(c, [], order[:place])[-1] for place, c in enumerate(order))

    totals = [complete(order) for order in permutations(range(4))]
    assert totals == pytest.approx([totals[0]] * 24)
    assert evidence.subsets(0, [2], [1, 3]) == pytest.approx(
        evidence.subsets(0, [], [2, 1, 3])[1::2]
    )
    assert not evidence.subsets(3, [], [0, 1]).any()
