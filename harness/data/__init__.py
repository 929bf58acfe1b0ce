"""Read and check tables, graph files and benchmark folders; sample."""

from harness.data.benchmarks.benchmark import VARIANTS, Benchmark
from harness.data.benchmarks.folders import fetch_benchmark, list_benchmarks, load_benchmark
from harness.data.benchmarks.reported import reported_figures
from harness.data.benchmarks.sampling import random_dag, random_weights, sample_linear
from harness.data.graph_files.formats import read_graph
from harness.data.graph_files.writing import GRAPH_FILE, graph_json, graph_writer, write_graph
from harness.data.knowledge_text import read_knowledge
from harness.data.names import match_name
from harness.data.problem import Problem
from harness.data.tables.cleaning import Table, clean_table
from harness.data.tables.csv_text import csv_text
from harness.data.tables.lists import read_variables
from harness.data.tables.table_files import LoadedTable, TableWarning, load_table, read_table
from harness.storage.atomic import write_atomic

__all__ = [
    "GRAPH_FILE",
    "VARIANTS",
    "Benchmark",
    "LoadedTable",
    "Problem",
    "Table",
    "TableWarning",
    "clean_table",
    "csv_text",
    "fetch_benchmark",
    "graph_json",
    "graph_writer",
    "list_benchmarks",
    "load_benchmark",
    "load_table",
    "match_name",
    "random_dag",
    "random_weights",
    "read_graph",
    "read_knowledge",
    "read_table",
    "read_variables",
    "reported_figures",
    "sample_linear",
    "write_atomic",
    "write_graph",
]
