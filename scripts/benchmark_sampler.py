"""The sampler of the guided methods beside the released one, which edition 1 keeps.

python scripts/benchmark_sampler.py [BENCHMARK ...]

Each weighs the same claims, those of the simulated expert, from the table to the edges' chances.
"""

import sys
import time
from collections.abc import Sequence

from tabulate import tabulate
from threadpoolctl import threadpool_limits

from harness.data import load_benchmark
from harness.editions.first.sampler.votes import Guidance
from harness.editions.sampler.votes import Votes
from harness.runs.replies.expert import SimulatedExpert

BENCHMARKS = ("alzheimers", "child", "neuropathic")
ROWS = 1000


def processor_seconds(weighing: type[Votes | Guidance], name: str) -> float:
    benchmark = load_benchmark(name)
    problem, claims = benchmark.problem(n=ROWS), SimulatedExpert(benchmark.graph).belief.edges
    start = time.process_time()
    votes = weighing(problem)
    votes.vote(claims, claims)
    votes.weigh().edges()
    return time.process_time() - start


def print_sampler_table(benchmarks: Sequence[str] = BENCHMARKS) -> None:
    rows = []
    with threadpool_limits(1):
        for weighing in (Votes, Guidance):
            processor_seconds(weighing, "asia")  # Imports and compilation are not timed.
        for name in benchmarks:
            now, released = (processor_seconds(each, name) for each in (Votes, Guidance))
            rows.append(
                [name, len(load_benchmark(name).graph.nodes), now, released, released / now]
            )
    headers = ["Benchmark", "Variables", "Sampler (s)", "Released (s)", "Ratio"]
    print(tabulate(rows, headers, "github", floatfmt=".3g"), end="\n\n", flush=True)


if __name__ == "__main__":
    print_sampler_table(sys.argv[1:] or BENCHMARKS)
