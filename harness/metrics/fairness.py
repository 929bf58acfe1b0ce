"""Fairness fidelity: whether an audit of a graph says what an audit of the reference says."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from harness.graph import Graph
from harness.graph.allowed import allowed_dags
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

    Over the DAGs that `graph` allows, a number is the mean, and a yes must hold in all of them.
    """
    graph = on_nodes_of(graph, reference)
    (dag, *others), (true_dag, *_) = (
        [
            Graph(reference.nodes, edges)
            for edges in allowed_dags(each, path or (), data, reference).dags
        ]
        for each in (graph, reference)
    )
    return measure(Case(dag, true_dag, path, audit, reference_audit, data, others), "fidelity")


@metric("path_recovered", "path_f1", section="fidelity")
def _designated_path(case: Case) -> dict[str, Value]:
    if not (path := case.path):
        return {}
    dags = case.graph, *case.other_dags
    return {
        "path_recovered": all(set(pairwise(path)) <= set(dag.edges) for dag in dags),
        "path_f1": path_f1(case.graph, case.reference, path[0], path[-1], case.other_dags),
    }


@metric("false_zero", "sign_right", "effect_error", "mass_ratio", section="fidelity")
def _audits(case: Case) -> dict[str, Value]:
    audit, true = case.audit, case.reference_audit
    if not (audit and true):
        return {}
    # The audit of a graph that is no DAG lists the figures of its DAGs.
    allowed = cast(dict[str, Any], audit).get("allowed")
    outcomes: list[Any] = allowed["outcomes"] if allowed else [{**audit, "dags": 1}]
    weights = [each["dags"] for each in outcomes]
    effects = [each["total_effect"] or 0.0 for each in outcomes]
    true_effect = true["total_effect"] or 0.0
    errors = [abs(effect - true_effect) for effect in effects]
    scores: dict[str, Value] = {"effect_error": round(fmean(errors, weights), DECIMALS)}
    if true["path_count"]:
        scores["false_zero"] = not any(each["path_count"] for each in outcomes)
    if abs(true_effect) > NEGLIGIBLE:
        scores["sign_right"] = all(effect * np.sign(true_effect) > NEGLIGIBLE for effect in effects)
    if (true["path_mass"] or 0.0) > NEGLIGIBLE:
        mass = fmean([each["path_mass"] or 0.0 for each in outcomes], weights)
        scores["mass_ratio"] = share(mass, true["path_mass"])
    return scores


@metric(
    *("pairs_with_path", "pairs_without_path", "pair_f1", "pair_false_zeros", "pair_false_paths"),
    *("pair_sign_right", "pair_effect_error"),
    section="fidelity",
)
def _all_pairs(case: Case) -> dict[str, Value]:
    return score_pairs(case.graph, case.reference, case.data, case.other_dags)
