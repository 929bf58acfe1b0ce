"""Where a run's replies come from: cassettes, a live service or the simulated expert."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import InputError
from harness.llm import LiveSettings, ModelStore
from harness.llm.recording.cassette import cassettes_in
from harness.llm.recording.cassette_paths import BANK_FILE, model_folder
from harness.llm.recording.manifest import recorded_models
from harness.llm.recording.model_names import base_name
from harness.llm.source import Source
from harness.methods.parameters import expand_grid
from harness.records.cells import DEFAULT_MODELS, SIMULATED_MODEL, Cell, is_simulated
from harness.runs.plan.jobs import Job, Plan, make_plan
from harness.runs.plan.selection import Selection
from harness.runs.replies.expert import SimulatedExpert
from harness.runs.replies.expert_belief import expert_settings
from harness.storage.locations import CASSETTES, shipped
from harness.storage.safe_names import safe_name


def default_models(cassettes: str | Path | None) -> list[str]:
    """The recordings of the only model in a folder that was named, or else the shipped ones."""
    models = recorded_models(Path(cassettes)) if cassettes else []
    if len({base_name(model) for model in models}) == 1:
        return sorted(models, reverse=True)
    shipped_ones = [model for model in DEFAULT_MODELS if model in models or not models]
    if not shipped_ones:
        raise InputError(f"{cassettes} holds {', '.join(models)}; choose one with `model`.")
    return shipped_ones


def model_names(model: str | Sequence[str], live: LiveSettings | None) -> list[str]:
    """Each model once. The simulated expert's settings may be a grid."""
    given = [model] if isinstance(model, str) else model
    grids = (expand_grid(each) if is_simulated(each) else [each] for each in given)
    names = list(dict.fromkeys(name for grid in grids for name in grid))
    for name in filter(is_simulated, names):
        expert_settings(name)
    if len(names) > 1 and live and live.served_model:
        raise InputError("`served_model` names one model; record each in a run of its own.")
    return names


def plan_for(
    selection: Selection,
    model: str | Sequence[str] | None,
    sources: Sources,
    time_limit: float | None,
) -> Plan:
    """Where no model is named, the default one that has the most of the cells answers."""
    if model:
        return make_plan(selection, model_names(model, sources.live), time_limit)
    defaults = default_models(sources.cassettes)
    plan = make_plan(selection, defaults[:1], time_limit)
    roots = [Path(sources.cassettes)] if sources.cassettes else [CASSETTES, shipped("cassettes")]

    def cells_begun(name: str) -> int:
        begun = BegunCells([model_folder(root, name) for root in roots])
        return sum(job.cell in begun for job in plan.jobs if job.cell.model)

    best = max(defaults, key=cells_begun)
    return plan if best == defaults[0] else make_plan(selection, [best], time_limit)


def open_store(
    model: str,
    cassettes: str | Path | None,
    live: LiveSettings | None,
    also_read: Sequence[Path] = (),
    banks: Sequence[Path] = (),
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
    return ModelStore(model, cassettes or CASSETTES, also_read=also_read, banks=banks, live=live)


def require_recordings(store: ModelStore, cassettes: str | Path | None) -> None:
    if not any(folder.is_dir() for folder in store.folders + store.banks):
        roots = [Path(cassettes)] if cassettes else [CASSETTES, shipped("cassettes")]
        others = sorted({model for root in roots for model in recorded_models(root)})
        raise InputError(
            f"Nothing is recorded from {store.model} in {model_folder(roots[0], store.model)}; "
            f"record it with `harness record --model {store.model}`"
            + (f", or replay {' or '.join(others)}." if others else ".")
        )


class BegunCells:
    """The cells that have a cassette of their own, finished or not, in one model's folders."""

    def __init__(self, folders: Sequence[Path], banks: Sequence[Path] = ()) -> None:
        paths = [
            path for each in folders for part in each.glob("*/") for path in cassettes_in(part)
        ]
        paths += [path for each in banks for path in each.glob(f"*/{BANK_FILE}")]
        self._files = {(path.parent.name, path.stem) for path in paths}
        self._names = {name for _, name in self._files}
        self._benchmarks = {benchmark for benchmark, _ in self._files}

    def __contains__(self, cell: Cell) -> bool:
        return (safe_name(cell.benchmark), safe_name(cell.name)) in self._files

    def on_any_benchmark(self, cell: Cell) -> bool:
        return safe_name(cell.name) in self._names

    def any_on(self, benchmark: str) -> bool:
        return safe_name(benchmark) in self._benchmarks


@dataclass(frozen=True)
class Sources:
    """The folders of cassettes that a run reads, and the service that it may ask."""

    live: LiveSettings | None = None
    cassettes: str | Path | None = None
    also_read: Sequence[Path] = ()
    command: Sequence[str] = ()
    """What buys a missing reply, without the model's flags, if `harness record` does not."""
    banks: Sequence[Path] = ()
    """Folders of which only the bank is read."""
    _begun: dict[str, BegunCells] = field(default_factory=dict, compare=False, repr=False)

    def open(self, model: str) -> ModelStore | None:
        store = open_store(model, self.cassettes, self.live, self.also_read, self.banks)
        if store and not self.live:
            require_recordings(store, self.cassettes)
        return store

    def preview(self, model: str) -> ModelStore | None:
        """A store with the settings that `open` would give it, which sends and writes nothing."""
        if not self.live:
            return self.open(model)
        root = self.cassettes or CASSETTES
        return ModelStore(
            model, root, also_read=self.also_read, banks=self.banks, planned=self.live
        )

    @contextmanager
    def for_job(self, job: Job, store: ModelStore | None) -> Iterator[Source | None]:
        cell = job.cell
        if cell.model is None:
            yield None
        elif store is None:
            yield expert_for(job, cell.model)
        else:
            command = self._command_for(job, store)
            with store.source(cell.benchmark, cell.name, cell.repeat, command) as source:
                yield source

    def _command_for(self, job: Job, store: ModelStore) -> str:
        model = ["--model", store.model, *store.server_flags]
        if self.command:
            return shlex.join([*self.command, *model])
        folder = ["--cassettes", str(self.cassettes)] if self.cassettes else []
        return shlex.join(["harness", "record", *model, *job.flags, *folder])

    def has_begun(self, cell: Cell) -> bool:
        model = str(cell.model)
        if model not in self._begun:
            store = self.preview(model)
            self._begun[model] = BegunCells(store.folders if store else [])
        return cell in self._begun[model]

    def after(self, store: ModelStore | None) -> Sources:
        """The same source, with its limits lowered by what `store` spent."""
        if not (self.live and store):
            return self
        cost, calls = self.live.max_cost, self.live.max_calls
        left = replace(
            self.live,
            max_cost=cost and max(cost - store.budget.most_spent, 0),
            max_calls=calls and max(calls - store.budget.calls, 0),
        )
        return replace(self, live=left)


def expert_for(job: Job, model: str = SIMULATED_MODEL) -> SimulatedExpert:
    codes = job.benchmark.codes if job.cell.variant == "anonymous" else None
    return SimulatedExpert(job.benchmark.graph, model, job.cell.repeat, codes)
