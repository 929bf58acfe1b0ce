"""Turn a cell's outcome into its record."""

from dataclasses import asdict

from harness.llm.provider import Provider
from harness.llm.recording.cassette_provider import CassetteProvider
from harness.records.schema import FORMAT, Record
from harness.runs.execute.cell_work import Outcome
from harness.runs.plan.selection import Job
from harness.storage.plain_json import storable


def make_record(job: Job, outcome: Outcome, provider: Provider | None, engine: str) -> Record:
    answer, graph, method = outcome.answer, outcome.answer.graph, job.method
    warnings = list(graph.warnings)
    stamp = {
        "engine": engine,
        "method_version": method.version,
        "reference_sha256": job.benchmark.reference_sha256,
    }
    # A built-in has its version. A hash would change every result with any comment.
    if method.origin != "built-in":
        stamp["source_sha256"] = method.source_sha256
    if isinstance(provider, CassetteProvider):
        stamp |= provider.provenance()
        warnings += provider.cautions()
    if failed := outcome.usage.failed_replies:
        warnings.append(f"{failed} of the model's replies were unreadable or cut off.")
    return storable(
        {
            "format": FORMAT,
            **asdict(job.cell),
            "status": "failed" if answer.error else "degraded" if failed else "ok",
            "error": answer.error,
            "floor": method.floor,
            "edges": graph.edges,
            "undirected": graph.undirected,
            **outcome.judged,
            "usage": asdict(outcome.usage),
            "warnings": warnings,
            "confidence": [[*edge, value] for edge, value in graph.confidence.items()],
            "trace": graph.trace,
            "stamp": stamp,
        }
    )
