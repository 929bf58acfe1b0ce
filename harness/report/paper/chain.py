"""What GoT-CD's chain adds to its first step, and what its branches add to one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

from harness.metrics.structure import f1
from harness.records import Results
from harness.records.paper_names import ONE_PROMPT
from harness.records.schema import Card, Record
from harness.report.statistics import Paired
from harness.report.table import TextTable, shown
from harness.report.views import K_SETTINGS, Locked, is_current

CHAIN = "chain"
_K1, _K3 = K_SETTINGS[1], K_SETTINGS[3]
_NOTE = (
    "The graph is the unit: each side's F1 is averaged over its repeats on a benchmark, and the "
    "95% interval is Student's, over the benchmarks. No interval is corrected for the others. The "
    "first step is Generate. Its candidates are scored as they were proposed, less any edge that "
    "is a self-loop or names no variable; the best-scored is the one that Score puts first. "
    "Failed runs are left out."
)

Score = Callable[[Record, Card], float | None]


def _final(record: Record, _: Card) -> float:
    return record["metrics"]["f1"]


def _candidates(record: Record, card: Card) -> list[float] | None:
    """The F1 of each, the best-scored first. None for a graph that was asked for in parts."""
    step = next((s for s in record["trace"] if s["step"].startswith("Score, KeepBestN")), None)
    if step is None or "node" in step:
        return None
    known, true = set(card["nodes"]), {(cause, effect) for cause, effect in card["edges"]}
    ranked = sorted(step["candidates"], key=lambda candidate: -candidate["score"])
    sound = ({(a, b) for a, b in each["edges"] if a != b and {a, b} <= known} for each in ranked)
    return [f1(edges, true) for edges in sound] or [0.0]


def _mean_candidate(record: Record, card: Card) -> float | None:
    return fmean(scores) if (scores := _candidates(record, card)) else None


def _best_scored(record: Record, card: Card) -> float | None:
    return scores[0] if (scores := _candidates(record, card)) else None


_QUESTIONS: dict[str, tuple[str, str, Score]] = {
    "Does the chain beat its mean candidate?": (_K3, _K3, _mean_candidate),
    "Does the chain beat its best-scored candidate?": (_K3, _K3, _best_scored),
    "Does k=3 beat k=1?": (_K3, _K1, _final),
    "Does sampling k times beat the paper's one prompt?": (_K3, ONE_PROMPT, _final),
    "With one prompt, does the chain beat its mean candidate?": (
        ONE_PROMPT,
        ONE_PROMPT,
        _mean_candidate,
    ),
}


def chain_table(locked: Locked) -> TextTable:
    runs, rows = _runs(locked.results, locked.model), []

    def scores(method: str, score: Score) -> dict[str, list[float]]:
        found = defaultdict(list)
        for record in runs.get(method, ()):
            name = record["benchmark"]
            value = score(record, locked.results.cards[name])
            if name in locked.benchmarks and value is not None:
                found[name].append(value)
        return found

    for question, (method, rival, score) in _QUESTIONS.items():
        sides = scores(method, _final), scores(rival, score)
        if shared := sorted(sides[0].keys() & sides[1].keys()):
            first, second = ([fmean(side[name]) for name in shared] for side in sides)
            test = Paired.of(first, second)
            ahead = sum(round(a - b, 9) > 0 for a, b in zip(first, second, strict=True))
            counts = (sum(len(side[name]) for name in shared) for side in sides)
            rows.append(
                [
                    *(question, _answer(test), f"{shown(test.first)} v {shown(test.second)}"),
                    *(test.gap(), f"{ahead} of {len(shared)}", " v ".join(map(str, counts))),
                ]
            )
    headers = ["Question", "Answer", "Mean F1", "Difference", "Graphs ahead", "Runs"]
    title = "Not in the paper: what GoT-CD's chain adds"
    return TextTable(CHAIN, title, headers, rows, [_NOTE, *locked.source])


def _runs(results: Results, model: str | None) -> dict[str, list[Record]]:
    """By method. GoT-CD reads no data, so the variants and sizes of a repeat count once."""
    found: dict[str, dict[tuple[str, int], Record]] = defaultdict(dict)
    for record in sorted(results.records, key=lambda record: record["suite"] == "paper"):
        own = record["model"] == model and record["benchmark"] in results.cards
        usable = record["variant"] != "anonymous" and record["status"] != "failed"
        if own and usable and is_current(results, record):
            found[record["method"]][record["benchmark"], record["repeat"]] = record
    return {method: list(runs.values()) for method, runs in found.items()}


def _answer(test: Paired) -> str:
    if test.p is None:
        return "untested"
    if not test.significant:
        return "not told apart"
    return "yes" if test.difference > 0 else "no, it is worse"
