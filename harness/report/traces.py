"""A cell's conversation and trace, as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from harness.llm.interaction import Interaction

_KNOWN = {"step", "node", "note", "candidates", "kept", "added", "dropped", "path", "probability"}


def conversation_lines(calls: Sequence[Interaction]) -> list[str]:
    """A paragraph that the previous prompt also opened with is not printed again."""
    lines: list[str] = []
    previous: list[str] = []
    for number, call in enumerate(calls, 1):
        asked, reply = call.identity, call.reply()
        paragraphs = asked.prompt.split("\n\n")
        same = next(
            (i for i, p in enumerate(paragraphs) if previous[i : i + 1] != [p]), len(paragraphs)
        )
        marks = [
            f"{reply.completion_tokens} tokens",
            *["cut off"] * reply.cut_off,
            *["refused"] * reply.refused,
        ]
        lines += [
            f"=== Call {number} (sample {asked.sample}, attempt {asked.attempt})",
            "\n\n".join(["[as above]"] * bool(same) + paragraphs[same:]),
            f"--- Reply ({', '.join(marks)})",
            reply.text.strip() + "\n",
        ]
        previous = paragraphs
    return lines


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
