"""Where a run's replies come from: cassettes, a live service or the simulated expert."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.errors import InputError
from harness.llm import LiveSettings, ModelStore, Provider
from harness.llm.recording.cassette_paths import model_folder
from harness.llm.recording.manifest import recorded_models
from harness.records.cells import SHIPPED_MODEL, SIMULATED_MODEL, is_simulated
from harness.runs.plan.selection import Job
from harness.runs.replies.expert import SimulatedExpert
from harness.storage.locations import shipped

CASSETTES = Path("cassettes")


def default_model(cassettes: str | Path | None) -> str:
    """The only model in a folder that was named, or else the one that the project ships."""
    models = recorded_models(Path(cassettes)) if cassettes else []
    if len(models) > 1 and SHIPPED_MODEL not in models:
        raise InputError(f"{cassettes} holds {', '.join(models)}; choose one with --model.")
    return models[0] if len(models) == 1 else SHIPPED_MODEL


def open_store(
    model: str,
    cassettes: str | Path | None,
    live: LiveSettings | None,
    also_read: Sequence[Path] = (),
) -> ModelStore | None:
    """None for the simulated expert. Replay reads `./cassettes`, then the shipped ones."""
    if is_simulated(model):
        if live:
            raise InputError(
                f"The {SIMULATED_MODEL} is never recorded; run it with `harness replay --model`."
            )
        return None
    if not live and not cassettes:
        also_read = [*also_read, shipped("cassettes")]
    return ModelStore(model, cassettes or CASSETTES, also_read=also_read, live=live)


def require_recordings(store: ModelStore, cassettes: str | Path | None) -> None:
    if not any(folder.is_dir() for folder in store.folders):
        roots = [Path(cassettes)] if cassettes else [CASSETTES, shipped("cassettes")]
        others = sorted({model for root in roots for model in recorded_models(root)})
        raise InputError(
            f"Nothing is recorded from {store.model} in {model_folder(roots[0], store.model)}; "
            f"record it with `harness record --model {store.model}`"
            + (f", or replay {' or '.join(others)}." if others else ".")
        )


def expert_for(job: Job, model: str = SIMULATED_MODEL) -> SimulatedExpert:
    codes = job.benchmark.codes if job.cell.variant == "anonymous" else None
    return SimulatedExpert(job.benchmark.graph, model, job.cell.repeat, codes)


@contextmanager
def provider_for(job: Job, store: ModelStore | None) -> Iterator[Provider | None]:
    cell = job.cell
    if cell.model is None:
        yield None
    elif store is None:
        yield expert_for(job, cell.model)
    else:
        with store.provider(cell.benchmark, cell.name, cell.repeat, job.record_command) as provider:
            yield provider
