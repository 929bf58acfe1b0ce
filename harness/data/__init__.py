"""Read and check tables, graph files and benchmark folders; sample."""

from harness.data.atomic import write_atomic
from harness.data.benchmark import VARIANTS, Benchmark
from harness.data.cleaning import Table, clean_table
from harness.data.csv_text import csv_text
from harness.data.folders import list_benchmarks, load_benchmark
from harness.data.graph_files import read_graph, write_graph
from harness.data.lists import read_variables
from harness.data.names import match_name
from harness.data.problem import Problem
from harness.data.reported import reported_figures
from harness.data.sampling import random_dag, random_weights, sample_linear
from harness.data.tables import read_table

__all__ = [
    "VARIANTS",
    "Benchmark",
    "Problem",
    "Table",
    "clean_table",
    "csv_text",
    "list_benchmarks",
    "load_benchmark",
    "match_name",
    "random_dag",
    "random_weights",
    "read_graph",
    "read_table",
    "read_variables",
    "reported_figures",
    "sample_linear",
    "write_atomic",
    "write_graph",
]
