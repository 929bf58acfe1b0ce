"""Turn a cell's outcome into its record."""

from dataclasses import asdict

from harness.chat.readings import Readings
from harness.llm.source import Source
from harness.methods.calling.attempt import failed_replies_warning
from harness.metrics.registry import revised_metrics
from harness.records.schema import FORMAT, Record
from harness.runs.execute.cell_work import Outcome
from harness.runs.plan.ceiling import CEILING
from harness.runs.plan.jobs import Job
from harness.storage.plain_json import storable

_KEY_DIGITS = 16


def make_record(job: Job, outcome: Outcome, source: Source | None, engine: str) -> Record:
    answer, graph, failed = outcome.answer, outcome.answer.graph, outcome.usage.failed_replies
    cautions = source.cautions() if source else []
    return storable(
        {
            "format": FORMAT,
            **asdict(job.cell),
            "status": "failed" if answer.error else "degraded" if failed else "ok",
            "error": answer.error,
            "floor": job.method.floor,
            **({"ceiling": True} if job.method is CEILING else {}),
            "edges": graph.edges,
            "undirected": graph.undirected,
            **outcome.judged,
            "usage": {**asdict(outcome.usage), "cost": source.cost() if source else None},
            "calls": _calls(source, answer.readings) if source else [],
            "warnings": [*graph.warnings, *cautions, *failed_replies_warning(failed)],
            "confidence": [[*edge, value] for edge, value in graph.confidence.items()],
            "trace": graph.trace,
            "stamp": _stamp(job, source, engine),
        }
    )


def _calls(source: Source, readings: Readings) -> list[dict[str, object]]:
    calls: list[dict[str, object]] = []
    own = {key: each for key, each in source.used_replies().items() if not each.identity.bank}
    for key, interaction in own.items():
        span = interaction.completion and readings.span_in(interaction.reply().text)
        calls.append({"key": key[:_KEY_DIGITS], **({"read": [span]} if span else {})})
    return calls


def _stamp(job: Job, source: Source | None, engine: str) -> dict[str, object]:
    method = job.method
    stamp: dict[str, object] = {
        "engine": engine,
        "method_version": method.version,
        "reference_sha256": job.benchmark.reference_sha256,
        "uses_data": method.uses_data,
    }
    # A built-in has its version. A hash would change every result with any comment.
    if not method.built_in:
        stamp |= {"source_sha256": method.source_sha256, "summary": method.summary}
        if helpers := method.helpers_sha256:
            stamp["helpers_sha256"] = helpers
    if source:
        stamp |= {"edition": source.edition.number, **source.provenance()}
    if revised := revised_metrics():
        stamp["metric_versions"] = revised
    return stamp
