"""A method's trace as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_KNOWN = {"step", "node", "note", "candidates", "kept", "added", "dropped", "path", "probability"}


def trace_lines(trace: Sequence[Mapping[str, Any]]) -> list[str]:
    lines = []
    for step in trace:
        try:
            lines += list(_lines(step))
        except (TypeError, KeyError, ValueError):
            lines.append(str(step))  # A submitted method may keep steps of any shape.
    return lines


def _lines(step: Mapping[str, Any]) -> Iterator[str]:
    where = f" [{step['node']}]" if step.get("node") else ""
    yield f"{step['step']}{where}" + (f": {step['note']}" if step.get("note") else "")
    for index, candidate in enumerate(step.get("candidates", ())):
        kept = ", kept" if index in step.get("kept", ()) else ""
        yield f"  candidate {index + 1} (score {candidate['score']:g}{kept}): {_edges(candidate['edges'])}"
    if step.get("added"):
        yield f"  added: {_edges(step['added'])}"
    reasons: dict[str, list[Any]] = {}
    for entry in step.get("dropped", ()):
        reasons.setdefault(entry["reason"], []).append(entry["edge"])
    yield from (f"  dropped, {reason}: {_edges(edges)}" for reason, edges in reasons.items())
    yield from (f"  {key}: {value}" for key, value in step.items() if key not in _KNOWN)


def _edges(edges: Sequence[Sequence[str]]) -> str:
    return "; ".join(f"{cause} -> {effect}" for cause, effect in edges) or "none"
