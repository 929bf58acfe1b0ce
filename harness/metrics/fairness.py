"""Fairness fidelity: whether an audit of a graph says what an audit of the reference says."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from harness.graph import Graph
from harness.metrics.distances import repaired
from harness.metrics.pairs import NEGLIGIBLE, path_f1, score_pairs
from harness.metrics.registry import Case, Value, measure, metric
from harness.metrics.structure import DECIMALS, on_nodes_of, share
from harness.metrics.values import AuditedEffects, Fidelity

if TYPE_CHECKING:
    import pandas as pd


def fidelity(
    graph: Graph,
    reference: Graph,
    path: Sequence[str] | None,
    audit: AuditedEffects | None,
    reference_audit: AuditedEffects | None,
    data: pd.DataFrame | None = None,
) -> Fidelity:
    """The fidelity metrics that docs/metrics.md defines. One that is undefined is None.

    `path` is the designated path; `audit` and `reference_audit` are the paper's audits of the two
    graphs on the same sample. Pass that sample as `data` to score the sign and error of the
    effects between every root and non-root too.
    """
    dag, true_dag = repaired(on_nodes_of(graph, reference)), repaired(reference)
    return measure(Case(dag, true_dag, path, audit, reference_audit, data), "fidelity")


@metric("path_recovered", "path_f1", section="fidelity")
def _designated_path(case: Case) -> dict[str, Value]:
    if not (path := case.path):
        return {}
    return {
        "path_recovered": set(pairwise(path)) <= set(case.graph.edges),
        "path_f1": path_f1(case.graph, case.reference, path[0], path[-1]),
    }


@metric("false_zero", "sign_right", "effect_error", "mass_ratio", section="fidelity")
def _audits(case: Case) -> dict[str, Value]:
    audit, true = case.audit, case.reference_audit
    if not (audit and true):
        return {}
    scores: dict[str, Value] = {}
    if true["path_count"]:
        scores["false_zero"] = not audit["path_count"]
    effect, true_effect = (each["total_effect"] or 0.0 for each in (audit, true))
    scores["effect_error"] = round(abs(effect - true_effect), DECIMALS)
    if abs(true_effect) > NEGLIGIBLE:
        scores["sign_right"] = bool(effect * np.sign(true_effect) > NEGLIGIBLE)
    if (true["path_mass"] or 0.0) > NEGLIGIBLE:
        scores["mass_ratio"] = share(audit["path_mass"] or 0.0, true["path_mass"])
    return scores


@metric(
    *("pairs_with_path", "pairs_without_path", "pair_f1", "pair_false_zeros", "pair_false_paths"),
    *("pair_sign_right", "pair_effect_error"),
    section="fidelity",
)
def _all_pairs(case: Case) -> dict[str, Value]:
    return score_pairs(case.graph, case.reference, case.data)
