"""Read and check tables, graph files and benchmark folders; sample."""

from harness.data.atomic import write_atomic
from harness.data.benchmark import VARIANTS, Benchmark
from harness.data.csv_text import csv_text
from harness.data.folders import list_benchmarks, load_benchmark
from harness.data.problem import Problem
from harness.data.reported import reported_figures
from harness.data.sampling import random_dag, random_weights, sample_linear

__all__ = [
    "VARIANTS",
    "Benchmark",
    "Problem",
    "csv_text",
    "list_benchmarks",
    "load_benchmark",
    "random_dag",
    "random_weights",
    "reported_figures",
    "sample_linear",
    "write_atomic",
]
