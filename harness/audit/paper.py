"""The paper's audit, which the benchmark tables use, with our verdict beside it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from harness.audit.estimators.design import Design
from harness.audit.estimators.discrete import discrete_effects
from harness.audit.estimators.evidence import Evidence, total_effect
from harness.audit.paths.model import PathModel
from harness.audit.paths.omissions import implied_independences
from harness.audit.result import Estimate, GraphEffects, PaperAudit, PathEffect, VerdictName
from harness.audit.roles import TOLERANCE, Contrast, Roles, contrasts
from harness.audit.verdict import decide
from harness.errors import unknown_name
from harness.graph import Graph
from harness.graph.dags import Dag, without_feedback
from harness.sentences import Sentence

if TYPE_CHECKING:
    import pandas as pd


def paper_audit(
    data: pd.DataFrame,
    graph: Graph,
    protected: str,
    outcome: str,
    *,
    designated_path: Sequence[str] | None = None,
    discrete: Collection[str] = frozenset(),
    confounders: Sequence[str] = (),
    after_outcome: Sequence[str] = (),
    verdict: bool = True,
) -> PaperAudit:
    """Least squares on each node's parents, in the data's own units, after breaking cycles.

    `data` holds numbers only, with state codes in the `discrete` columns. `confounders` (causes
    of S) and `after_outcome` (effects of Y) matter only to `verdict` and `data_effect`, which do
    not use the paper's estimator, and which `verdict=False` leaves out.
    Where `path_count` is 0 the effects are 0 by construction.
    """
    for name in (protected, outcome, *graph.nodes, *confounders, *after_outcome):
        if name not in data.columns:
            raise unknown_name("column", name, data.columns)
    nodes = dict.fromkeys([*graph.nodes, *data.columns])
    dag, removed = without_feedback(Graph(nodes, graph.edges, graph.undirected))
    roles = Roles(protected, outcome, tuple(confounders), tuple(after_outcome))
    design = Design(data)
    model = PathModel(design, dag, protected, outcome)
    [step] = contrasts(design, roles)
    warnings = model_warnings(model)
    if discrete and model.count:
        warnings.append(Sentence("effects-on-codes"))
    recovered = None
    if designated_path:
        recovered = all(edge in dag.edges for edge in pairwise(designated_path))
    by_graph: PaperAudit = {
        "path_count": model.count,
        **path_effects(model, step),
        "path_recovered": recovered,
        "discrete": discrete_effects(data, dag, protected, outcome),
        "edges_removed": [list(edge) for edge in removed],
        "warnings": warnings,
    }
    if not verdict:
        return by_graph
    name, reason, data_effect = _judged(data, design, dag, roles, discrete)
    return {"verdict": name, "reason": reason, "data_effect": data_effect, **by_graph}


def path_effects(model: PathModel, contrast: Contrast) -> GraphEffects:
    """`paths`, `total_effect` and `path_mass`, in the outcome's own units."""
    largest, mass = model.largest(contrast.shift)
    paths: list[PathEffect] = []
    for nodes, interval in largest:
        found = interval.scaled(contrast.unit)
        effect, low, high = found["estimate"], found["low"], found["high"]
        paths.append({"nodes": list(nodes), "effect": effect, "low": low, "high": high})
    return {
        "paths": paths,
        "total_effect": model.total(contrast.shift) * contrast.unit + 0.0,
        "path_mass": mass * contrast.unit,
    }


def model_warnings(model: PathModel) -> list[str]:
    design = model.design
    warnings: list[str] = [
        Sentence("constant-on-path", name=name)
        for name in dict.fromkeys([model.protected, *model.nodes, model.outcome])
        if design.is_constant(name)
    ]
    if not model.count:
        warnings.append(Sentence("no-path", protected=model.protected, outcome=model.outcome))
    for node, fit in model.fits.items():
        if fit.freedom < 1:
            warnings.append(Sentence("too-many-causes", name=node, rows=design.rows))
        elif tied := [
            name
            for name in dict.fromkeys(design.owner[index] for index in fit.redundant)
            if not design.is_constant(name)
        ]:
            warnings.append(Sentence("tied-causes", name=node, tied=tied))
    return warnings


def _judged(
    data: pd.DataFrame, design: Design, dag: Dag, roles: Roles, discrete: Collection[str]
) -> tuple[VerdictName, str, Estimate]:
    unknown: Estimate = {"estimate": None, "low": None, "high": None}
    for name in (roles.protected, roles.outcome):
        if design.is_constant(name):
            return "inconclusive", Sentence("constant-role", name=name), unknown
    # The data's effect is in the same units as the graph's, so it too is on state codes.
    [step] = contrasts(design, roles)
    on_codes = total_effect(design, roles, step)
    categories = [name for name in data.columns if name in discrete and name != roles.outcome]
    if categories:
        design = Design(data, categories)
    evidence = Evidence(design, roles, contrasts(design, roles))
    verdict = decide(evidence, [dag], implied_independences(evidence, dag), TOLERANCE)
    return verdict.name, verdict.reason, on_codes.scaled(step.unit)
