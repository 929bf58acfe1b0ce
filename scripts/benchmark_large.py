"""Times, memory and scores on the `large` suite. The LLM methods ask a simulated expert.

python scripts/benchmark_large.py [BENCHMARK ...] [--methods METHOD ...]
"""

import sys
from argparse import ArgumentParser
from tempfile import TemporaryDirectory

from measuring import HARNESS, measure
from tabulate import tabulate

from harness import runs

SUITE, EXPERT = runs.SUITES["large"], "simulated-expert[accuracy=0.8]"
METHODS = (*SUITE.methods, "got-cd[split=false]", *SUITE.simulated_methods)


def row(benchmark: str, method: str, out: str) -> list[object]:
    cell = ["--suite", "large", "--benchmarks", benchmark, "--methods", method, "--model", EXPERT]
    costs = measure(*HARNESS, "replay", *cell, "--out", out)
    records = runs.load_results(out).records
    [record] = (r for r in records if (r["benchmark"], r["method"]) == (benchmark, method))
    scores = (f"{record['metrics'][key]:.2f}" for key in ("f1", "skeleton_f1"))
    calls, verdict = record["usage"]["calls"], record["audit"]["verdict"]
    return [benchmark, method, *scores, calls, verdict, *map(round, costs)]


def main(benchmarks: list[str], methods: list[str]) -> None:
    rows = []
    with TemporaryDirectory() as out:
        for benchmark in benchmarks:
            for method in methods:
                rows.append(row(benchmark, method, out))
                print(*rows[-1], file=sys.stderr)
        costs = measure(*HARNESS, "report", "--results", out, "--out", f"{out}/site")
        rows.append(["", "the report", "", "", "", "", *map(round, costs)])
    headers = ["Benchmark", "Method", "F1", "Skeleton F1", "Calls", "Verdict", "Seconds", "Peak MB"]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="*", default=SUITE.benchmarks)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    main(**vars(parser.parse_args()))
