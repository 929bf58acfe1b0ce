"""The audit of one graph on one clean table, as plain JSON values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from harness.audit.estimators.design import Design
from harness.audit.estimators.discrete import discrete_effects
from harness.audit.estimators.evidence import Effect, Evidence
from harness.audit.paper import model_warnings, path_effects
from harness.audit.paths.allowed_dags import orientations
from harness.audit.paths.constraints import assumptions, disagreements
from harness.audit.paths.model import PathModel
from harness.audit.paths.omissions import carries, implied_independences, missing_edges
from harness.audit.roles import Contrast, Roles, contrasts
from harness.audit.verdict import decide
from harness.data.tables.cleaning import Table
from harness.graph import Graph
from harness.graph.dags import Dag

FORMAT = 1
_SMALL_GROUP = 10


class Findings:
    """`graph` has no directed cycle. `reference` is the code of the group that others face."""

    def __init__(self, table: Table, graph: Graph, roles: Roles, reference: int) -> None:
        self._table, self._graph, self._roles = table, graph, roles
        categories = [name for name in table.levels if name != roles.outcome]
        self._design = design = Design(table.frame, categories)
        pairs = contrasts(design, roles, table.levels.get(roles.protected), reference)
        self._contrasts = [each for each in pairs if each.versus == pairs[0].versus]
        self._evidence = Evidence(design, roles, pairs)
        self._allowed = orientations(graph.nodes, graph.edges, graph.undirected, roles)
        self._dag = min(self._allowed.dags, key=self._shortcomings)
        self._model = self._paths_of(self._dag)

    def report(self, tolerance: float) -> dict[str, Any]:
        evidence, roles, dag = self._evidence, self._roles, self._dag
        tests = implied_independences(evidence, dag)
        verdict = decide(evidence, self._allowed.dags, tests, tolerance)
        others = [self._paths_of(each) for each in self._allowed.dags if each is not dag]
        groups = [self._compare(each, [self._model, *others]) for each in self._contrasts]
        widest = max(groups, key=lambda group: round(abs(group["data_effect"]["estimate"]), 9))
        return {
            "format": FORMAT,
            "verdict": verdict.name,
            "reason": verdict.reason,
            "protected": roles.protected,
            "outcome": roles.outcome,
            "tolerance": tolerance,
            "outcome_sd": float(self._design.scale[self._design.columns[roles.outcome][0]]),
            "units": self._units(),
            "assumptions": assumptions(roles),
            "rows": self._design.rows,
            "rows_dropped": self._table.rows_dropped,
            "rows_needed": verdict.rows_needed,
            "robustness": verdict.effect and verdict.effect.robustness,
            "path_count": self._model.count,
            **widest,
            "path_recovered": None,
            "discrete": self._discrete(),
            "groups": groups,
            "effects": [self._effect(effect) for effect in evidence.effects],
            "nonlinear": evidence.nonlinear is not None,
            "independences": [
                vars(t) | {"given": list(t.given), "failed": t.failed} for t in tests
            ],
            "missing_edges": [list(edge) for edge in missing_edges(evidence, dag, tests)],
            "graph": {
                "nodes": list(self._graph.nodes),
                "edges": [list(edge) for edge in self._graph.edges],
                "undirected": [list(edge) for edge in self._graph.undirected],
                "on_paths": [list(e) for e in dag.edges if set(e) <= set(self._model.nodes)],
            },
            "warnings": self._warnings(),
        }

    def _shortcomings(self, dag: Dag) -> tuple[int, int]:
        """Paths are listed for the DAG that best meets the assumptions, and then the data."""
        roles = self._roles
        against = sum(name not in roles.confounders for name in dag.parents[roles.protected])
        against += sum(name not in roles.after_outcome for name in dag.children[roles.outcome])
        supported = (effect for effect in self._evidence.effects if effect.supported)
        return against, -sum(carries(dag, e, roles.protected, roles.outcome) for e in supported)

    def _paths_of(self, dag: Dag) -> PathModel:
        roles, below = self._roles, dag.descendants(self._roles.protected)
        adjust = [name for name in roles.confounders if name not in below]
        return PathModel(self._design, dag, roles.protected, roles.outcome, adjust)

    def _compare(self, contrast: Contrast, models: Sequence[PathModel]) -> dict[str, Any]:
        """Every effect of one change in S, in the outcome's own units."""
        model, unit = self._model, contrast.unit
        total = next(e for e in self._evidence.effects if e.contrast is contrast)
        totals = [each.total(contrast.shift) * unit + 0.0 for each in models]
        spread = {
            "low": min(totals),
            "high": max(totals),
            "dags": len(models),
            "without_path": sum(not each.count for each in models),
            "sampled": self._allowed.sampled,
        }
        direct, indirect = self._split(contrast, model.nodes[1:-1])
        return {
            "group": contrast.group,
            "versus": contrast.versus,
            "data_effect": total.interval.scaled(unit),
            **path_effects(model, contrast),
            "graph_effect": model.interval(contrast.shift).scaled(unit) if model.count else None,
            "direct_effect": direct,
            "indirect_effect": indirect,
            "effect_range": spread if self._graph.undirected else None,
            "legitimate": self._legitimate(contrast) if self._roles.legitimate else None,
        }

    def _split(self, contrast: Contrast, mediators: Sequence[str]) -> list[dict[str, Any] | None]:
        """The paths that avoid some mediators, and the others. None stands for no such path."""
        model, roles = self._model, self._roles
        avoiding = self._dag.count_paths(roles.protected, roles.outcome, mediators)
        return [
            model.interval(contrast.shift, avoiding=mediators, complement=rest).scaled(
                contrast.unit
            )
            if count
            else None
            for rest, count in ((False, avoiding), (True, model.count - avoiding))
        ]

    def _legitimate(self, contrast: Contrast) -> dict[str, Any]:
        evidence, marked = self._evidence, self._roles.legitimate
        unfair, fair = self._split(contrast, marked)
        by_data = None
        if evidence.separable:
            via = [name for name in evidence.candidates if name in marked]
            rest = [name for name in evidence.candidates if name not in marked]
            by_data = {
                "fair": evidence.part(contrast, via).scaled(contrast.unit),
                "unfair": evidence.part(contrast, rest, direct=True).scaled(contrast.unit),
            }
        by_graph = {"fair": fair, "unfair": unfair}
        return {"mediators": list(marked), "by_graph": by_graph, "by_data": by_data}

    def _effect(self, effect: Effect) -> dict[str, Any]:
        roles, dags = self._roles, self._allowed.dags
        return {
            "kind": effect.kind,
            "via": effect.via,
            "group": effect.contrast.group,
            "versus": effect.contrast.versus,
            **effect.interval.scaled(effect.contrast.unit),
            "standardised": effect.interval.scaled(1),
            "p_value": effect.p_value,
            "supported": effect.supported,
            "carried": any(carries(dag, effect, roles.protected, roles.outcome) for dag in dags),
            "robustness": effect.robustness,
        }

    def _discrete(self) -> dict[str, Any]:
        """The paper's binary effects. A split at the median means nothing for unordered states."""
        roles = self._roles
        if self._model.has_categories or len(self._contrasts) > 1:
            return dict.fromkeys(["te", "nde", "nie"])
        return discrete_effects(self._table.frame, self._dag, roles.protected, roles.outcome)

    def _units(self) -> str:
        roles, levels = self._roles, self._table.levels
        change = roles.outcome
        if roles.outcome in levels:
            change = f"the chance that {roles.outcome} is {levels[roles.outcome][1]}"
        if len(levels.get(roles.protected, ())) == 2:
            [pair] = self._contrasts
            other = f"less that where it is {pair.versus}"
            return f"{change} where {roles.protected} is {pair.group}, {other}"
        if roles.protected in levels:
            return f"the difference in {change} between groups of {roles.protected}"
        return f"the change in {change} for one unit more of {roles.protected}"

    def _warnings(self) -> list[str]:
        roles, evidence = self._roles, self._evidence
        found = [*disagreements(self._graph, roles), *model_warnings(self._model)]
        if evidence.exact:
            found.append(f"{roles.outcome} is an exact weighted sum of the other columns.")
        if not evidence.separable:
            found.append("There are too few rows for so many columns to split the total effect.")
        if labels := self._table.levels.get(roles.protected):
            sizes = self._table.frame[roles.protected].value_counts().sort_index()
            found += [
                f"The group {labels[int(code)]} has only {size} of the rows."
                for code, size in sizes.items()
                if size < _SMALL_GROUP
            ]
        return found
