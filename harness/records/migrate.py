"""Bring a stored record's metrics up to date from its edges, with no method run."""

import re
from collections.abc import Mapping
from typing import Any

from harness.graph import Graph
from harness.metrics import fidelity
from harness.metrics.registry import AUDIT_VERSION, Case, Section, measure, versions
from harness.records.schema import Card, Record

# Of two causes that the sample cannot tell apart, version 1 of the audit credited the earlier.
_TIED_IN_VERSION_1 = re.compile("are credited with its effect|has too many causes to fit")


def stored_graph(record: Record, card: Card) -> Graph:
    confidence = {(cause, effect): value for cause, effect, value in record["confidence"]}
    arrows, lines = ([(a, b) for a, b in each] for each in (record["edges"], record["undirected"]))
    return Graph(card["nodes"], arrows, lines, confidence)


def reference_graph(card: Card) -> Graph:
    return Graph(card["nodes"], [(cause, effect) for cause, effect in card["edges"]])


def outdated(record: Record, section: Section) -> list[str]:
    """The fields that the record lacks, or holds in another version of their definition."""
    held, stated = record[section], record["stamp"].get("metric_versions", {})
    if held is None:
        return []
    current = versions(section)
    return [name for name in current if name not in held or stated.get(name, 1) != current[name]]


def audit_version(record: Record) -> int:
    return record["stamp"].get("metric_versions", {}).get("audit", 1)


def has_outdated_audit(record: Record) -> bool:
    """Whether its audit, and so its fidelity, are not what today's definition gives."""
    audit, version = record["audit"], audit_version(record)
    if audit is None or version == AUDIT_VERSION:
        return False
    if version != 1 or awaits_rescoring(record) or not record["metrics"]["is_dag"]:
        return True
    return any(_TIED_IN_VERSION_1.search(str(warning)) for warning in audit["warnings"])


def awaits_rescoring(record: Record) -> bool:
    """Whether a loaded record's audit was outdated, and so holds no figures."""
    return record["audit"] is not None and record["audit"]["path_count"] is None


def migrated(record: Record, cards: Mapping[str, Card]) -> Record:
    """The record with today's structural metrics.

    A fidelity metric needs the benchmark's data, so until `rescore` a new one stays absent, and one
    of another version is null. So are the figures of an outdated audit, and the fidelity metrics
    that rest on it, but for those that the edges alone decide.
    """
    changes: dict[str, Any] = {}
    card = cards.get(record["benchmark"])
    fits = card and card["reference_sha256"] == record["stamp"]["reference_sha256"]
    if card and fits and (names := outdated(record, "metrics")):
        fresh = measure(Case(stored_graph(record, card), reference_graph(card)), "metrics", names)
        changes["metrics"] = record["metrics"] | fresh
        stated = record["stamp"].get("metric_versions", {})
        now = {name: v for name, v in versions("metrics").items() if v != stated.get(name, 1)}
        if now:
            changes["stamp"] = record["stamp"] | {"metric_versions": stated | now}
    held: Mapping[str, object] = record["fidelity"] or {}
    if has_outdated_audit(record) and not awaits_rescoring(record):
        audit: Mapping[str, object] = record["audit"] or {}
        changes["audit"] = {key: audit[key] if key == "data_effect" else None for key in audit}
        by_edges: Mapping[str, object] = {}
        if card and fits:
            graphs = stored_graph(record, card), reference_graph(card)
            by_edges = fidelity(*graphs, card["path"], None, None)
        changes["fidelity"] = held = {name: by_edges.get(name) for name in held}
    if names := [name for name in outdated(record, "fidelity") if name in held]:
        changes["fidelity"] = {**held, **dict.fromkeys(names)}
    return record | changes  # type: ignore[return-value]
