"""Each fast engine beside its library, and the whole replay on both. Needs the `library` extra.

python scripts/benchmark_engines.py
"""

import multiprocessing
from dataclasses import replace
from tempfile import TemporaryDirectory

from measuring import HARNESS, measure, seconds
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from harness import Problem
from harness.data import random_dag, random_weights, sample_linear
from harness.methods import load_method

# Variables, edges, rows, systems.
SIZES = [(11, 19, 100, 3), (20, 40, 100, 3), (63, 138, 1000, 1)]
PATIENCE = 90


def problem(nodes: int, edges: int, rows: int, seed: int) -> Problem:
    truth = random_dag(nodes, edges, seed)
    return Problem(sample_linear(truth, random_weights(truth, seed), rows, seed))


def timed(name: str, problems: list[Problem], engine: str) -> float:
    """Mean seconds, after imports and compilation."""
    method = load_method(name)
    method(replace(problem(2, 1, 20, 0), engine=engine))
    with threadpool_limits(1):
        return seconds(lambda: [method(replace(each, engine=engine)) for each in problems]) / len(
            problems
        )


def main() -> None:
    rows = []
    for name in ("ges", "notears", "dagma"):
        for *size, systems in SIZES:
            problems = [problem(*size, seed) for seed in range(systems)]
            fast, bound = timed(name, problems, "fast"), ""
            with multiprocessing.Pool(1) as pool:
                try:
                    slow = pool.apply_async(timed, (name, problems, "library")).get(
                        PATIENCE * systems + 15
                    )
                except multiprocessing.TimeoutError:
                    slow, bound = PATIENCE, "over "
            rows.append(
                [name, size[0], f"{fast:.3g}", f"{bound}{slow:.3g}", f"{bound}{slow / fast:.3g}"]
            )
    headers = ["Method", "Variables", "Fast (s)", "Library (s)", "Ratio"]
    print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n", flush=True)
    rows = []
    for engine, jobs in (("fast", 1), ("fast", 2), ("library", 2)):
        with TemporaryDirectory() as out:
            rows.append(
                [
                    engine,
                    jobs,
                    *measure(*HARNESS, "replay", "--engine", engine, "--jobs", jobs, "--out", out),
                ]
            )
    print(
        tabulate(rows, ["Replay's engine", "Jobs", "Seconds", "Peak MB"], "github", floatfmt=".0f")
    )


if __name__ == "__main__":
    main()
