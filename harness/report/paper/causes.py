"""Why a run of ours can differ from the paper's: only the causes that bear on that run."""

from __future__ import annotations

from collections.abc import Sequence

from harness.records import is_simulated
from harness.records.schema import Record
from harness.report.paper.samples import PaperSample, Place, in_words
from harness.report.phrases import counted, listed
from harness.report.views import is_papers_model, papers_model


def causes(sample: PaperSample, places: Sequence[Place]) -> str:
    """Sentences on the runs at `places`, with those that share a cause named together."""
    asked: dict[str, list[str]] = {}
    drawn: dict[str, list[str]] = {}
    unreadable = []
    for benchmark, method in dict.fromkeys(places):
        record = sample.runs[benchmark, method]
        if record["model"]:
            asked.setdefault(record["model"], []).append(in_words(method))
        if not record["model"] or sample.results.cards[benchmark]["stand_in"]:
            drawn.setdefault(data_cause(sample, benchmark), []).append(in_words(method))
        if failed := record["usage"]["failed_replies"]:
            unreadable.append(f"{failed} for {in_words(method)} on {sample.title(benchmark)}")
    said = [_model_cause(model, listed(dict.fromkeys(who))) for model, who in asked.items()]
    said += [f"Replies that were unreadable or cut off: {listed(unreadable)}."] * bool(unreadable)
    return " ".join([*said, *drawn])


def _model_cause(model: str, methods: str) -> str:
    if is_simulated(model):
        return f"{methods} asked the simulated expert, which is no language model."
    if is_papers_model(model):
        return f"{methods} asked the paper's model, but with our prompts and new random replies."
    return f"{methods} asked {model}, not {papers_model()}."


def data_cause(sample: PaperSample, benchmark: str) -> str:
    card = sample.results.cards[benchmark]
    title = card["title"].removesuffix(" (stand-in)")
    if card["stand_in"]:
        return f"{title} here is a stand-in, not the paper's graph."
    if card["discrete"]:
        return f"{title} has the paper's probability tables, but another draw of {card['n']} rows."
    return f"{title} is simulated with our own edge weights and sample, not the paper's."


def why_no_dag(record: Record) -> str:
    if record["metrics"]["is_dag"]:
        return ""
    if record["metrics"]["has_cycle"]:
        return "Its edges close a cycle."
    return f"It leaves {counted(len(record['undirected']), 'edge')} undirected."
