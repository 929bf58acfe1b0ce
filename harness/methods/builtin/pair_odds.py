"""Pair-odds: what the bank's answers amount to with no data."""

from harness.data.problem import Problem
from harness.graph import Graph, GrowingDag
from harness.llm.provider import Provider
from harness.methods.bank import pair_odds
from harness.methods.registry import method

EDGES_A_VARIABLE = 1.3


@method("pair-odds", uses_model="bank", uses_data=False)
def pair_odds_alone(problem: Problem, provider: Provider) -> Graph:
    """Keep the pairs that the model is surest of, in the direction that it prefers."""
    import numpy as np

    from harness.methods.pair_prior import as_matrix, standardised

    names = sorted(problem.variables)
    odds = as_matrix(pair_odds(problem, provider), names)
    scores = standardised(odds)
    favoured = np.argwhere((scores > 0) & (scores > scores.T)).tolist()
    ranked = sorted(favoured, key=lambda edge: -scores[*edge])
    usual = ranked[: round(EDGES_A_VARIABLE * len(names))]
    # Equal answers are kept together, or the names' spelling would choose among them.
    kept = [(names[a], names[b]) for a, b in ranked if scores[a, b] >= scores[*usual[-1]]]
    dag = GrowingDag()
    for edge in kept:
        dag.add(edge)
    # An average answer gets about the usual share of pairs that are edges.
    chances = 1 / (1 + len(names) / EDGES_A_VARIABLE * np.exp(-scores))
    confidence = {
        (names[a], names[b]): float(chances[a, b]) for a, b in np.argwhere(~np.isnan(odds))
    }
    return Graph(problem.variables, dag.edges, confidence=confidence)
