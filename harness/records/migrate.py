"""Bring a stored record's metrics up to date from its edges, with no method run."""

from collections.abc import Mapping
from typing import Any

from harness.graph import Graph
from harness.metrics.registry import Case, Section, measure, versions
from harness.records.schema import Card, Record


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


def migrated(record: Record, cards: Mapping[str, Card]) -> Record:
    """The record with today's structural metrics.

    A fidelity metric needs the benchmark's data, so until `rescore` a new one stays absent, and one
    of another version is null.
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
    if names := [name for name in outdated(record, "fidelity") if name in held]:
        changes["fidelity"] = {**held, **dict.fromkeys(names)}
    return record | changes  # type: ignore[return-value]
