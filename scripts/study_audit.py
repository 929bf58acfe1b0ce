"""How often the audit's verdict and intervals are right, on seeded random systems.

python scripts/study_audit.py [SYSTEMS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

from systems import draw
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from harness.audit import audit

METHODS = ("pc", "ges", "empty")
# Case, form of S, cut of Y, sample sizes.
VERDICTS = [
    ("unfair", "Gaussian", None, (100, 2000)),
    ("unfair", "two groups", "sign", (100, 2000)),
    ("cancelling", "Gaussian", None, (100, 2000)),
    ("just above", "Gaussian", None, (100, 2000, 10_000)),
    ("fair", "Gaussian", None, (100, 5000)),
    ("fair", "two groups", None, (10_000,)),
    ("fair", "two groups", "sign", (500,)),
    ("fair", "four groups", None, (500,)),
    ("fair", "unequal variances", None, (500,)),
]
COVERAGE = [
    ("Gaussian", None),
    ("four groups", None),
    ("two groups", "chance"),
    ("unequal variances", None),
]


def verdicts(case: str, form: str, cut: str | None, rows: int, seed: int) -> list[tuple[str, bool]]:
    """For each method, the verdict and whether its graph has no path."""
    system = draw(case, seed, form, cut)
    data, ends = system.sample(rows, seed), (system.names[system.start], system.names[system.end])
    reports = (audit(data, *ends, method=method, bootstrap=0) for method in METHODS)
    return [(report["verdict"], not report["path_count"]) for report in reports]


def covered(form: str, cut: str | None, rows: int, seed: int) -> list[float]:
    """The share of intervals that hold the truth: by the data, by the graph, and of each path."""
    system = draw("unfair", seed, form, cut)
    ends, reference = (
        (system.names[system.start], system.names[system.end]),
        None if form == "Gaussian" else "g0",
    )
    groups = audit(system.sample(rows, seed), *ends, graph=system.graph, reference_group=reference)[
        "groups"
    ]

    def holds(interval: dict, group: dict) -> bool:
        return (
            interval["low"]
            <= system.true_effect(group["group"], interval.get("nodes"))
            <= interval["high"]
        )

    totals = [
        fmean(holds(group[key], group) for group in groups)
        for key in ("data_effect", "graph_effect")
    ]
    return [*totals, fmean(holds(path, group) for group in groups for path in group["paths"])]


def main(systems: int = 500) -> None:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        rows = []
        for case, form, cut, sizes in VERDICTS:
            for size in sizes:
                found = list(
                    pool.map(partial(verdicts, case, form, cut, size), range(systems), chunksize=10)
                )
                names = [verdict for each in found for verdict, _ in each]
                cleared = fmean(name == "within-tolerance" for name in names)
                flagged = fmean(name in ("effect-found", "missed-by-graph") for name in names)
                no_path = [fmean(each[index][1] for each in found) for index in range(2)]
                rows.append(
                    [case, form + ", binary Y" * bool(cut), f"{size:,}", cleared, flagged, *no_path]
                )
                print(*rows[-1], file=sys.stderr)
        headers = [
            "Systems",
            "S and Y",
            "Rows",
            "Cleared",
            "Flagged",
            "No path, PC",
            "No path, GES",
        ]
        print(tabulate(rows, headers, "github", floatfmt=".1%"), end="\n\n", flush=True)
        rows = []
        for form, cut in COVERAGE:
            for size in (100, 2000):
                found = list(
                    pool.map(partial(covered, form, cut, size), range(2 * systems), chunksize=20)
                )
                rows.append(
                    [
                        form + ", binary Y" * bool(cut),
                        f"{size:,}",
                        *map(fmean, zip(*found, strict=True)),
                    ]
                )
        headers = ["S and Y", "Rows", "Total, from the data", "Total, from the graph", "Each path"]
        print(tabulate(rows, headers, "github", floatfmt=".1%"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
