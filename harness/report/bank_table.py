"""What a model knows of each benchmark, by its bank's answers against the reference."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean

from harness.records import Results
from harness.records.schema import Card, Record
from harness.report.statistics import mean
from harness.report.table import TextTable, shown
from harness.report.views import benchmarks_in, is_current, of_suite, title_of

_GUIDE = (
    "AUC is the chance that a true edge gets higher odds than another ordered pair. Right "
    "directions is the share of true edges that get higher odds than their reverse. A tie counts "
    "half, so guessing gives 0.5 in both."
)


@dataclass(frozen=True)
class BankScore:
    auc: float | None
    right_directions: float | None


def bank_score(record: Record, card: Card) -> BankScore:
    """From a record of `pair-odds`, whose confidences are in the order of the model's odds."""
    import numpy as np

    chances = {(cause, effect): value for cause, effect, value in record["confidence"]}
    true = {(cause, effect) for cause, effect in card["edges"]}
    of_edges = [value for pair, value in chances.items() if pair in true]
    of_others = [value for pair, value in chances.items() if pair not in true]
    leads = [chances[a, b] - chances[b, a] for a, b in true if {(a, b), (b, a)} <= chances.keys()]
    wins = (np.sign(each) / 2 + 0.5 for each in (np.subtract.outer(of_edges, of_others), leads))
    return BankScore(*(fmean(each.flat) if each.size else None for each in wins))


def bank_table(results: Results, model: str | None) -> TextTable:
    records = {
        each["benchmark"]: each
        for each in of_suite(results, "bank", model)
        if each["method"] == "pair-odds" and each["variant"] != "anonymous"
        if each["benchmark"] in results.cards and is_current(results, each)
    }
    rows, scores = [], []
    for name in benchmarks_in(records.values()):
        record, usage = records[name], records[name]["usage"]
        scores.append(score := bank_score(record, results.cards[name]))
        figures = (shown(each, 2) for each in (score.auc, score.right_directions))
        counts = usage["failed_replies"], record["stamp"].get("without_logprobs", 0)
        rows.append([title_of(results, name), shown(usage["calls"]), *figures, *map(shown, counts)])
    if scores[1:]:
        means = mean(each.auc for each in scores), mean(each.right_directions for each in scores)
        rows.append(["Mean", "", *(shown(each, 2) for each in means), "", ""])
    headers = ["Benchmark", "Pairs", "AUC", "Right directions", "Unusable", "Without chances"]
    notes = [_GUIDE, "An answer without chances is a plain yes or no.", f"Model: {model}."]
    return TextTable("bank", "What the model knows", headers, rows, notes)
