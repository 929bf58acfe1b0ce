"""A cell's conversation and trace, as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from harness.llm.interaction import Interaction
from harness.records.schema import Record
from harness.report.conversations import exchanges

_KNOWN = {"step", "node", "note", "candidates", "kept", "added", "dropped", "path", "probability"}


def conversation_lines(calls: Sequence[Interaction], record: Record | None = None) -> list[str]:
    """An opening that the call before also had is not printed again.

    With the cell's `record`, the part of each reply that was read stands between ⟦ and ⟧.
    """
    said = exchanges(calls, record.get("calls", ()) if record else ())
    marked = any(read for each in said for _, read in each.reply)
    lines = ["⟦The part of a reply that was read is marked like this.⟧\n"] * marked
    for number, each in enumerate(said, 1):
        asked = [text if role == "user" else f"[{role}] {text}" for role, text in each.asked]
        lines += [
            f"=== Call {number} (sample {each.sample}, attempt {each.attempt})",
            "\n\n".join(["[as above]"] * each.opens_as_before + asked),
            f"--- Reply ({', '.join(each.marks)})",
            "".join(f"⟦{text}⟧" if read else text for text, read in each.reply).strip() + "\n",
        ]
    return lines


def trace_lines(trace: Sequence[Mapping[str, Any]]) -> list[str]:
    return [line for step in trace for line in step_lines(step)]


def step_lines(step: Mapping[str, Any]) -> list[str]:
    """The step's heading, and then its details, indented."""
    try:
        return list(_lines(step))
    except (TypeError, KeyError, ValueError, AttributeError):
        return [str(step)]  # A submitted method may keep steps of any shape.


def _lines(step: Mapping[str, Any]) -> Iterator[str]:
    where = f" [{step['node']}]" if step.get("node") else ""
    yield f"{step['step']}{where}" + (f": {step['note']}" if step.get("note") else "")
    for index, candidate in enumerate(step.get("candidates", ())):
        kept = ", kept" if index in step.get("kept", ()) else ""
        label = f"candidate {index + 1} (score {candidate['score']:g}{kept})"
        yield f"  {label}: {_edges(candidate['edges'])}"
    if step.get("added"):
        yield f"  added: {_edges(step['added'])}"
    reasons: dict[str, list[Any]] = {}
    for entry in step.get("dropped", ()):
        reasons.setdefault(entry["reason"], []).append(entry["edge"])
    yield from (f"  dropped, {reason}: {_edges(edges)}" for reason, edges in reasons.items())
    yield from (f"  {key}: {value}" for key, value in step.items() if key not in _KNOWN)


def _edges(edges: Sequence[Sequence[str]]) -> str:
    return "; ".join(f"{cause} -> {effect}" for cause, effect in edges) or "none"
