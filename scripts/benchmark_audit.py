"""The audit's time and memory, as the rows and the paths grow.

python scripts/benchmark_audit.py
"""

import tracemalloc

from measuring import seconds
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from harness.audit import audit
from harness.data import random_dag, random_weights, sample_linear
from harness.graph.dags import Dag

# Columns, edges, rows.
CASES = [(11, 19, 100_000), (11, 19, 1_000_000), (60, 180, 10_000), (60, 1770, 10_000)]


def case(columns: int, edges: int, rows: int) -> list[object]:
    truth = random_dag(columns, edges, 0)
    data = sample_linear(truth, random_weights(truth, 0, low=0.05, high=0.3), rows)
    dag = Dag(truth.nodes, truth.edges)
    roots, sinks = ([n for n in dag.order if not side[n]] for side in (dag.parents, dag.children))
    ends = max(
        ((a, b) for a in roots for b in sinks if a != b), key=lambda pair: dag.count_paths(*pair)
    )
    took = seconds(lambda: audit(data, *ends, graph=truth), tries=3)
    tracemalloc.start()
    paths = audit(data, *ends, graph=truth)["path_count"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [f"{rows:,}", columns, edges, f"{paths:.3g}", f"{took:.2f}", f"{peak / 1e6:.0f}"]


if __name__ == "__main__":
    headers = ["Rows", "Columns", "Edges", "Paths", "Seconds", "Peak MB"]
    with threadpool_limits(1):
        print(tabulate([case(*each) for each in CASES], headers, "github", disable_numparse=True))
