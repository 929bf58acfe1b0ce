"""Find and read benchmark folders."""

import csv
import hashlib
import tomllib
from functools import partial
from pathlib import Path

import pandas as pd

from harness.data.benchmark import Benchmark, Sampler
from harness.data.bif import read_bif
from harness.data.locations import shipped
from harness.data.sampling import sample_linear, sample_tables
from harness.errors import unknown_name
from harness.graph import Graph


def list_benchmarks() -> list[str]:
    """The names of the shipped benchmarks."""
    return sorted(file.parent.name for file in shipped("references").glob("*/benchmark.toml"))


def load_benchmark(name_or_folder: str | Path) -> Benchmark:
    """A shipped benchmark by its name, or any benchmark by its folder."""
    folder = Path(name_or_folder).resolve()
    if name_or_folder in list_benchmarks():
        folder = shipped("references") / name_or_folder
    if not folder.is_dir():
        raise unknown_name("benchmark", str(name_or_folder), list_benchmarks())

    def rows(name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((folder / name).read_text(encoding="utf-8").splitlines()))

    card = tomllib.loads((folder / "benchmark.toml").read_text(encoding="utf-8"))
    descriptions = {row["name"]: row["description"] for row in rows("variables.csv")}
    edges = {(row["cause"], row["effect"]): row.get("weight") for row in rows("edges.csv")}
    graph = Graph(descriptions, edges)
    weights = {edge: float(weight) for edge, weight in edges.items() if weight}
    sampler: Sampler = partial(sample_linear, graph, weights)
    levels = {}
    if card["model"] == "tables":
        tables = read_bif(folder / "model.bif")
        sampler = partial(sample_tables, graph, tables)
        levels = {name: tables[name].states for name in graph.nodes}
    data = folder / "data.csv"
    return Benchmark(
        name=folder.name,
        title=card["title"],
        folder=folder,
        graph=graph,
        descriptions=descriptions,
        domain=card["domain"],
        path=tuple(card["path"]),
        roles_from_paper=card.get("roles_from_paper", False),
        stand_in=card.get("stand_in", False),
        sources=tuple(card["sources"]),
        caveats=tuple(card["caveats"]),
        discrete=frozenset(levels),
        levels=levels,
        weights=weights,
        default_n=100,
        reference_sha256=hashlib.sha256((folder / "edges.csv").read_bytes()).hexdigest(),
        _data=pd.read_csv(data, float_precision="round_trip") if data.exists() else None,
        _sampler=sampler,
    )
