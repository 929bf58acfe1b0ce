"""The audit's time and memory, as the command takes them from a file.

python scripts/benchmark_audit.py adult PATH/adult.data
python scripts/benchmark_audit.py rows | groups | paths
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from decision_systems import shaped
from measuring import HARNESS, measure
from tabulate import tabulate

from harness.data import random_dag, random_weights, sample_linear, write_graph
from harness.graph.dags import Dag

ADULT = (
    "age,workclass,fnlwgt,education,education_num,marital,occupation,relationship,race,sex,"
    "capital_gain,capital_loss,hours,country,income"
)
ENDS = "--protected", "S", "--outcome", "Y"

Cases = Iterator[tuple[str, list[object]]]


def saved(table: pd.DataFrame, folder: Path) -> Path:
    table.round(4).to_csv(path := folder / "table.csv", index=False)
    return path


def adult(_: Path, file: str) -> Cases:
    roles = "--protected", "sex", "--outcome", "income"
    yield "Adult: 32,561 rows, 15 columns", [file, "--columns", ADULT, *roles]


def rows(folder: Path) -> Cases:
    for count in (100_000, 1_000_000):
        path = saved(shaped("thresholds", True, 0, count).table, folder)
        yield f"{count:,} rows, 10 columns", [path, *ENDS, "--confounders", "age"]


def groups(folder: Path) -> Cases:
    table = shaped("thresholds", False, 0, 60_000).table
    for count in (15, 30, 60):
        table["S"] = [f"g{code}" for code in np.random.default_rng(0).integers(count, size=60_000)]
        yield f"{count} groups, 60,000 rows, 10 columns", [saved(table, folder), *ENDS]


def paths(folder: Path) -> Cases:
    for edges in (180, 1770):
        truth = random_dag(60, edges, 0)
        table = sample_linear(truth, random_weights(truth, 0, low=0.05, high=0.3), 10_000)
        dag = Dag(truth.nodes, truth.edges)
        roots, sinks = (
            [n for n in dag.order if not side[n]] for side in (dag.parents, dag.children)
        )
        start, end = max(((a, b) for a in roots for b in sinks), key=lambda e: dag.count_paths(*e))
        write_graph(truth, graph := folder / "graph.csv")
        name = f"A graph with {dag.count_paths(start, end):.3g} paths, 10,000 rows, 60 columns"
        yield name, [saved(table, folder), "--protected", start, "--outcome", end, "--graph", graph]


if __name__ == "__main__":
    kinds = {each.__name__: each for each in (adult, rows, groups, paths)}
    if len(sys.argv) < 2 or sys.argv[1] not in kinds:
        raise SystemExit(__doc__)
    with TemporaryDirectory() as scratch:
        found = [
            [name, *measure(*HARNESS, "audit", *arguments)]
            for name, arguments in kinds[sys.argv[1]](Path(scratch), *sys.argv[2:])
        ]
    print(tabulate(found, ["Table", "Seconds", "Peak MB"], "github", floatfmt=("", ".1f", ".0f")))
