"""`harness compare`."""

from typing import Annotated

from typer import Argument, Option

from harness.cli import options as o
from harness.cli.output import JsonFlag, note_all, plain, print_json, split_names
from harness.cli.report import ResultsFolders, stored_records

Side = Annotated[str, Argument(help="METHOD, or METHOD@MODEL.", show_default=False)]


def compare(
    a: Side,
    b: Side,
    metric: Annotated[str, Option(metavar="A,B", help="Fields such as f1, shd or pair_f1.")] = "f1",
    suite: Annotated[str | None, o.text("NAME", "By default, the first that both ran.")] = None,
    benchmarks: Annotated[str | None, o.text("A,B", "Only these benchmarks.")] = None,
    variant: Annotated[str | None, o.text("NAME", "Standardised, if both ran on it.")] = None,
    n: Annotated[int | None, Option("--n", metavar="ROWS", help="The size of the samples.")] = None,
    results: ResultsFolders = None,
    json: JsonFlag = False,
) -> None:
    """Print the paired difference A − B, with its interval and a corrected p-value."""
    from harness import report

    found = report.compare(
        stored_records(results),
        a,
        b,
        metrics=split_names(metric) or ["f1"],
        suite=suite,
        benchmarks=split_names(benchmarks),
        variant=variant,
        n=n,
    )
    if json:
        print_json(found)
    else:
        print(plain(report.comparison_text(found)))
    note_all(found["warnings"])
