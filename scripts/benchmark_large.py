"""Times, memory and scores on the `large` suite. The LLM methods ask a simulated expert.

python scripts/benchmark_large.py [BENCHMARK ...]
"""

import sys
from tempfile import TemporaryDirectory

from measuring import HARNESS, measure
from tabulate import tabulate

from harness import runs

SUITE, EXPERT = runs.SUITES["large"], "simulated-expert[accuracy=0.8]"


def main(*benchmarks: str) -> None:
    rows = []
    with TemporaryDirectory() as out:
        for benchmark in benchmarks or SUITE.benchmarks:
            for method in (*SUITE.methods, "got-cd[split=false]", *SUITE.simulated_methods):
                cell = [
                    "--suite",
                    "large",
                    "--benchmarks",
                    benchmark,
                    "--methods",
                    method,
                    "--model",
                    EXPERT,
                ]
                costs = measure(*HARNESS, "replay", *cell, "--out", out)
                [record] = (
                    r
                    for r in runs.load_results(out).records
                    if (r["benchmark"], r["method"]) == (benchmark, method)
                )
                scores = (f"{record['metrics'][key]:.2f}" for key in ("f1", "skeleton_f1"))
                rows.append(
                    [
                        benchmark,
                        method,
                        *scores,
                        record["usage"]["calls"],
                        record["audit"]["verdict"],
                        *map(round, costs),
                    ]
                )
                print(*rows[-1], file=sys.stderr)
        costs = measure(*HARNESS, "report", "--results", out, "--out", f"{out}/site")
        rows.append(["", "the report", "", "", "", "", *map(round, costs)])
    headers = ["Benchmark", "Method", "F1", "Skeleton F1", "Calls", "Verdict", "Seconds", "Peak MB"]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
