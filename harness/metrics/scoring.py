"""`score`: the structural metrics, of graphs in any form."""

import warnings
from pathlib import Path
from typing import Any

from harness.data import list_benchmarks, load_benchmark
from harness.data.inputs import as_graph
from harness.graph import Graph
from harness.metrics.structure import score_graph
from harness.metrics.values import Metrics


def score(graph: Any, reference: Any) -> Metrics:
    """Compare a graph with a reference. Any doubt about how a file was read is a Python warning.

    Args:
        graph: A `Graph`, a networkx graph or a graph file.
        reference: The same, or a benchmark's name or folder.

    Example:
        score(Graph(["smoke", "lung"], [("smoke", "lung")]), "asia")["precision"]  # 1.0
    """
    found, true = graphs_to_score(graph, reference)
    read = [each for each, given in ((found, graph), (true, reference)) if _is_path(given)]
    for warning in reading_warnings(*read):
        warnings.warn(warning, stacklevel=2)
    return score_graph(found, true)


def graphs_to_score(graph: Any, reference: Any) -> tuple[Graph, Graph]:
    named = _is_path(reference) and not Path(reference).is_file()
    if named and (Path(reference).is_dir() or str(reference) in list_benchmarks()):
        reference = load_benchmark(reference).graph
    true = as_graph(reference)
    return as_graph(graph, true.nodes), true


def reading_warnings(*graphs: Graph) -> list[str]:
    found = [warning for graph in graphs for warning in graph.warnings]
    if hidden := [" <-> ".join(pair) for graph in graphs for pair in graph.bidirected]:
        found.append(f"Hidden common causes are not scored: {', '.join(hidden)}.")
    return list(dict.fromkeys(found))


def _is_path(given: Any) -> bool:
    return isinstance(given, str | Path)
