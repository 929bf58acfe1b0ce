"""`harness export`."""

from pathlib import Path
from typing import Annotated

from harness.cli import options as o
from harness.cli.output import note, split_names
from harness.cli.report import ResultsFolders, stored_records


def export(
    out: Annotated[Path, o.text("FILE", "The file to write: .csv or .parquet.")],
    results: ResultsFolders = None,
    suite: Annotated[str | None, o.text("A,B", "Only these suites.")] = None,
    benchmarks: Annotated[str | None, o.text("A,B", "Only these benchmarks.")] = None,
    methods: Annotated[str | None, o.text("X,Y", "Only these methods.")] = None,
    model: Annotated[str | None, o.text("A,B", "Only these models, and methods with none.")] = None,
    variants: Annotated[str | None, o.text("A,B", "Only these variants.")] = None,
    prices: Annotated[Path | None, o.text("FILE", "Prices from which to work out dollars.")] = None,
    force: o.Force = False,
) -> None:
    """Write one row for each cell, with its metrics, audit, tokens and dollars."""
    from harness import report

    cells = report.export(
        stored_records(results),
        out,
        suites=[name for name in split_names(suite) if name != "all"],
        benchmarks=split_names(benchmarks),
        methods=split_names(methods),
        models=split_names(model),
        variants=split_names(variants),
        prices=prices,
        force=force,
    )
    note(f"Wrote {len(cells):,} rows to {out}.")
