"""Find and read benchmark folders."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path

from harness.data.benchmarks.benchmark import Benchmark
from harness.data.benchmarks.reference import designated_path, read_reference
from harness.data.benchmarks.settings import Settings, read_settings
from harness.data.benchmarks.sources import (
    Levels,
    checksum,
    locked_sample,
    observed_table,
    read_model,
)
from harness.data.tables.reading import read_table
from harness.errors import InputError, unknown_name
from harness.storage.locations import shipped

_DATA_FILES = ("data.csv", "data.tsv", "data.xlsx", "data.parquet")


def list_benchmarks() -> list[str]:
    """The names of the benchmarks in `references/`."""
    return sorted(file.parent.name for file in shipped("references").glob("*/edges.csv"))


def load_benchmark(name_or_folder: str | Path) -> Benchmark:
    """A shipped benchmark by its name, or any benchmark by its folder."""
    folder = _find(name_or_folder)
    settings = read_settings(folder / "benchmark.toml")
    file = _data_file(folder, settings)
    tables = folder / "model.bif"
    model = settings.model or ("tables" if tables.exists() else "" if file else "linear-gaussian")
    frame = read_table(file) if file and not model else None
    reference = read_reference(folder, None if frame is None else list(frame.columns))
    graph, caveats = reference.graph, settings.caveats
    path = designated_path(settings, graph)

    sampler, data = None, None
    levels: Levels
    if file and frame is not None:
        table = observed_table(file, frame, graph.nodes, settings)
        data, levels, caveats = table.frame, table.levels, caveats + table.warnings
        if unused := [name for name in frame.columns if name not in graph.nodes]:
            caveats += (f"Columns that are not in the graph were left out: {', '.join(unused)}.",)
    elif model == "linear-gaussian" and not (settings.model or reference.weights):
        raise InputError(
            f"{folder} has a graph but no rows; add data.csv, model.bif, or a weight column in "
            "edges.csv."
        )
    else:
        sampler, levels = read_model(model, settings, reference)
        data = locked_sample(file, graph.nodes, levels) if file else None
    if data is not None and settings.line("n") and settings.n != len(data):
        raise settings.fault("n", f"The data have {len(data)} usable rows; remove this key.")
    default_n = settings.n if data is None else len(data)

    identity = [
        *(graph.nodes, graph.edges, sorted(reference.weights.items()), reference.descriptions),
        *(settings.domain, path, model, settings.root, settings.leak, default_n, levels),
        *(file and checksum(file), model == "tables" and checksum(tables)),
    ]
    return Benchmark(
        name=folder.name,
        title=settings.title or folder.name,
        folder=folder,
        graph=graph,
        descriptions=reference.descriptions,
        domain=settings.domain,
        path=path,
        roles_from_paper=settings.roles_from_paper,
        stand_in=settings.stand_in,
        sources=settings.sources,
        caveats=caveats,
        discrete=frozenset(levels),
        levels=levels,
        weights=reference.weights,
        default_n=default_n,
        reference_sha256=hashlib.sha256(json.dumps(identity).encode()).hexdigest(),
        _data=data,
        _sampler=sampler,
    )


def _find(name_or_folder: str | Path) -> Path:
    names, given = list_benchmarks(), str(name_or_folder)
    for name in names if isinstance(name_or_folder, str) else ():
        if name.casefold() == given.strip().casefold():
            return shipped("references") / name
    # Unlike pathlib, these raise nothing for a path that is too long or cannot be entered.
    folder = Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111
    if not given or not os.path.isdir(folder):  # noqa: PTH112
        if Path(given).name != given:
            raise InputError(f"{given} is not a folder; give the one that holds edges.csv.")
        raise unknown_name("benchmark or folder", given, names)
    if not os.path.isfile(folder / "edges.csv"):  # noqa: PTH113
        raise InputError(f"{folder} has no edges.csv; add one with the columns cause,effect.")
    return folder


def _data_file(folder: Path, settings: Settings) -> Path | None:
    files = [folder / name for name in _DATA_FILES if (folder / name).exists()]
    if len(files) > 1:
        raise InputError(f"{folder} has both {files[0].name} and {files[1].name}; remove one.")
    if settings.data_sha256 and not files:
        raise settings.fault("data_sha256", "There is no data.csv; restore it or remove this key.")
    if settings.data_sha256 and (found := checksum(files[0])) != settings.data_sha256.lower():
        raise settings.fault(
            "data_sha256",
            f"{files[0].name} has changed since it was locked; restore it or, to lock it as it is "
            f'now, set data_sha256 = "{found}".',
        )
    return files[0] if files else None
