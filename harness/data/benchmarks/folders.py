"""Find and read benchmarks: folders, and BIF files."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path

import pandas as pd

from harness.data.benchmarks.benchmark import Benchmark
from harness.data.benchmarks.benchmark_toml import Settings, read_settings
from harness.data.benchmarks.downloads import Download
from harness.data.benchmarks.listing import list_benchmarks
from harness.data.benchmarks.reference import bif_reference, designated_path, read_reference
from harness.data.benchmarks.row_sources import (
    Levels,
    categorical_variables,
    checksum,
    locked_sample,
    observations,
    observed_table,
    read_model,
)
from harness.errors import InputError, unknown_name
from harness.storage.locations import shipped

_DATA_FILES = ("data.csv", "data.tsv", "data.xlsx", "data.parquet")
_BIF_ENDINGS = (".bif", ".bif.gz")


def load_benchmark(name_or_folder: str | Path) -> Benchmark:
    """A shipped benchmark by its name, or any benchmark by its folder or its `.bif` file.

    Nothing is downloaded. One whose data are not fetched yet has a graph, but no samples.

    >>> load_benchmark("asia").sample().shape
    (100, 8)
    """
    place = _find(name_or_folder)
    return _from_folder(place) if place.is_dir() else _from_bif(place)


def fetch_benchmark(name_or_folder: str | Path, source: str | Path | None = None) -> Benchmark:
    """`load_benchmark`, after putting its data in the user's cache if they are not there.

    They are downloaded or, given a `source`, copied from that file. Either must match the
    benchmark's checksum.

    >>> fetch_benchmark("sachs").sample().shape
    (7466, 11)
    """
    benchmark = load_benchmark(name_or_folder)
    if benchmark.download is None and source is not None:
        raise InputError(
            f"{benchmark.name} comes with its data, so it takes no file; omit `source`."
        )
    if benchmark.download and source is not None:
        benchmark.download.adopt(Path(source).expanduser())
    elif benchmark.download and not benchmark.has_data:
        benchmark.download.fetch()
    return benchmark if benchmark.has_data else load_benchmark(name_or_folder)


def _from_folder(folder: Path) -> Benchmark:
    settings = read_settings(folder / "benchmark.toml")
    download = Download(settings.data_url, settings.data_sha256.lower())
    remote = bool(download.url)
    file = _data_file(folder, settings, download)
    tables = folder / "model.bif"
    model = settings.model or ("tables" if tables.exists() and not remote else "")
    model = model or ("" if file or remote else "linear-gaussian")
    loaded = observations(file, settings) if file and not model else None
    # Data that may be absent must have no say in the spelling or the order of the variables.
    reference = read_reference(folder, list(loaded.frame) if loaded and not remote else None)
    graph, caveats = reference.graph, settings.caveats
    path = designated_path(settings, graph)

    sampler, levels = None, Levels()
    data: pd.DataFrame | None = None
    if file and loaded:
        table = observed_table(file, loaded, graph.nodes, settings)
        data, levels, caveats = table.frame, dict(table.levels), caveats + table.warnings
        if not remote and (unused := [name for name in loaded.frame if name not in graph.nodes]):
            caveats += (f"Columns that are not in the graph were left out: {', '.join(unused)}.",)
    elif model == "linear-gaussian" and not (settings.model or reference.weights):
        raise InputError(
            f"{folder} has a graph but no rows; add data.csv, model.bif, or a weight column in "
            "edges.csv."
        )
    elif model:
        sampler, levels = read_model(model, settings, reference)
        data = locked_sample(file, graph.nodes, levels) if file else None
    if data is not None and settings.line("n") and settings.n != len(data):
        raise settings.fault("n", f"The data have {len(data)} usable rows; remove this key.")
    default_n = settings.n if data is None else len(data)

    identity: list[object] = [graph.nodes, graph.edges, sorted(reference.weights.items())]
    identity += [reference.descriptions, settings.domain, path]
    if remote:
        identity += [download.sha256, categorical_variables(graph.nodes, settings)]
    else:
        identity += [model, settings.root, settings.leak, default_n, levels]
        identity += [file and checksum(file), model == "tables" and checksum(tables)]
    identity += [settings.reading] if settings.reading else []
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
        reference_sha256=_fingerprint(identity),
        _data=data,
        _sampler=sampler,
        download=download if remote else None,
    )


def _from_bif(file: Path) -> Benchmark:
    settings, reference = Settings(file, ""), bif_reference(file)
    sampler, levels = read_model("tables", settings, reference, tables=file)
    name = file.name[: file.name.lower().rindex(".bif")]
    return Benchmark(
        # Records and cassettes go by name, and a published asia.bif is not the shipped `asia`.
        name=f"{name}.bif" if name.casefold() in list_benchmarks() else name,
        title=name,
        folder=file,
        graph=reference.graph,
        descriptions={},
        domain="",
        path=(),
        roles_from_paper=False,
        stand_in=False,
        sources=(f"Graph and probability tables: {file.name}.",),
        caveats=("A BIF file has no descriptions, and no roles for an audit.",),
        discrete=frozenset(levels),
        levels=levels,
        weights={},
        default_n=settings.n,
        reference_sha256=_fingerprint([checksum(file), settings.n]),
        _data=None,
        _sampler=sampler,
    )


def _fingerprint(identity: list[object]) -> str:
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


def _find(name_or_folder: str | Path) -> Path:
    names, given = list_benchmarks(), str(name_or_folder)
    for name in names if isinstance(name_or_folder, str) else ():
        if name.casefold() == given.strip().casefold():
            return shipped("references") / name
    # Unlike pathlib, these raise nothing for a path that is too long or cannot be entered.
    place = Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111
    if not given or not os.path.isdir(place):  # noqa: PTH112
        if given.lower().endswith(_BIF_ENDINGS):
            return place
        if Path(given).name != given or os.path.exists(place):  # noqa: PTH110
            raise InputError(
                f"{given} is not a folder; give the one that holds edges.csv, or a .bif file."
            )
        raise unknown_name("benchmark or folder", given, names)
    if not os.path.isfile(place / "edges.csv"):  # noqa: PTH113
        raise InputError(f"{place} has no edges.csv; add one with the columns cause,effect.")
    return place


def _data_file(folder: Path, settings: Settings, download: Download) -> Path | None:
    files = [folder / name for name in _DATA_FILES if (folder / name).exists()]
    if len(files) > 1:
        raise InputError(f"{folder} has both {files[0].name} and {files[1].name}; remove one.")
    if download.url:
        if files:
            raise settings.fault("data_url", f"There is a {files[0].name} too; remove one.")
        return download.file if download.is_cached else None
    if settings.data_sha256 and not files:
        raise settings.fault("data_sha256", "There is no data.csv; restore it or remove this key.")
    if settings.data_sha256 and (found := checksum(files[0])) != settings.data_sha256.lower():
        raise settings.fault(
            "data_sha256",
            f"{files[0].name} has changed since it was locked; restore it or, to lock it as it is "
            f'now, set data_sha256 = "{found}".',
        )
    return files[0] if files else None
