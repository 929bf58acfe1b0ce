"""Audit each way of dividing people, and let the weightiest speak for all."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from harness.audit.estimators.exact import Predict
from harness.audit.findings import Findings
from harness.audit.paths.graph_search import Discovery, SettledGraph
from harness.audit.request import ColumnRoles, Progress, Rules
from harness.audit.result import AuditResult
from harness.audit.sample.attributes import attributes
from harness.audit.sample.prepared import Prepared
from harness.audit.sample.preparing import check_variation, reference_groups
from harness.audit.sample.rows import Sample


def audit_attributes(
    table: Prepared,
    roles: ColumnRoles,
    rules: Rules,
    reference_group: str | None,
    source: SettledGraph | Discovery | None,
    bootstrap: int | None,
    model: tuple[Predict, pd.DataFrame] | None,
    progress: Progress,
) -> AuditResult:
    """The weightiest audit, with all of them inside. A lone quantity keeps its slopes on top."""
    samples = [
        Sample(table, each, roles.for_attribute(each.name, each.columns))
        for each in attributes(table)
    ]
    for sample in samples:
        if not sample.groups or sample.attribute.name in table.levels:
            check_variation(sample)
    samples = [sample for sample in samples if sample.varies(sample.roles.protected)]
    references = reference_groups(samples, reference_group)
    # Only now, with the input known to be good, may a method spend time or money.
    settled = source.find(list(table.values), progress) if isinstance(source, Discovery) else source
    rules = replace(rules, attributes=len(samples))
    reports, gravity = [], []
    for sample, reference in zip(samples, references, strict=True):
        graph = settled.around(sample.attribute) if settled else None
        findings = Findings(sample, rules, reference, graph, model, progress)
        reports.append(findings.report())
        gravity.append(findings.ruling.gravity)

    first, notes = reports[0], [*table.warnings, *(settled.warnings if settled else ())]
    if settled and isinstance(source, Discovery):
        paths = dict.fromkeys(tuple(p["nodes"]) for g in first["groups"] for p in g["paths"])
        first["stability"], why = source.rerun(
            settled.graph, samples[0].roles, paths, bootstrap, progress
        )
        notes += why
    elif bootstrap:
        notes.append("--bootstrap applies only to a method that reads the data and asks no model.")
    for report in reports:
        report["edges_removed"] = [list(edge) for edge in settled.removed] if settled else []
        report["warnings"] = list(dict.fromkeys([*notes, *report["warnings"]]))
    if len(reports) == 1:
        return first
    order = sorted(range(len(reports)), key=lambda index: gravity[index], reverse=True)
    worst = reports[order[0]]
    several = len(roles.protected) > 1
    as_groups = (
        samples[1].attribute.name == samples[0].attribute.name and len(samples[1].groups) > 2
    )
    return {
        **(worst if several else first),
        "stability": first["stability"],
        "verdict": worst["verdict"],
        "reason": worst["reason"],
        "headline": worst["headline"],
        "rows_needed": worst["rows_needed"],
        "robustness": worst["robustness"],
        "disparity": (worst if several else reports[as_groups])["disparity"],
        "attributes": [reports[index] for index in order],
        "warnings": list(dict.fromkeys(note for report in reports for note in report["warnings"])),
    }
