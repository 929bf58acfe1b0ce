"""Fairness fidelity: whether an audit of a graph says what an audit of the reference says."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.graph import Graph
from harness.metrics.distances import repaired
from harness.metrics.pairs import NEGLIGIBLE, path_f1, score_pairs
from harness.metrics.structure import DECIMALS, on_nodes_of, share

if TYPE_CHECKING:
    import pandas as pd


def fidelity(
    graph: Graph,
    reference: Graph,
    path: Sequence[str] | None,
    audit: Mapping[str, Any] | None,
    reference_audit: Mapping[str, Any] | None,
    data: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """The fidelity metrics that docs/metrics.md defines. One that is undefined is None.

    `path` is the designated path; `audit` and `reference_audit` are the paper's audits of the two
    graphs on the same sample. Pass that sample as `data` to score the sign and error of the
    effects between every root and non-root too.
    """
    dag, true_dag = repaired(on_nodes_of(graph, reference)), repaired(reference)
    scores: dict[str, Any] = dict.fromkeys(
        ["path_recovered", "path_f1", "false_zero", "sign_right", "effect_error", "mass_ratio"]
    )
    if path:
        scores["path_recovered"] = set(pairwise(path)) <= set(dag.edges)
        scores["path_f1"] = path_f1(dag, true_dag, path[0], path[-1])
    if audit and reference_audit:
        scores |= _compare_audits(audit, reference_audit)
    return scores | score_pairs(dag, true_dag, data)


def _compare_audits(audit: Mapping[str, Any], true: Mapping[str, Any]) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    if true["path_count"]:
        scores["false_zero"] = not audit["path_count"]
    effect, true_effect = (each["total_effect"] or 0.0 for each in (audit, true))
    scores["effect_error"] = round(abs(effect - true_effect), DECIMALS)
    if abs(true_effect) > NEGLIGIBLE:
        scores["sign_right"] = bool(effect * np.sign(true_effect) > NEGLIGIBLE)
    if (true["path_mass"] or 0.0) > NEGLIGIBLE:
        scores["mass_ratio"] = share(audit["path_mass"] or 0.0, true["path_mass"])
    return scores
