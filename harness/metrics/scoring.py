"""`score`: the structural metrics, of graphs in any form."""

from pathlib import Path
from typing import Any

from harness.data import list_benchmarks, load_benchmark
from harness.data.inputs import as_graph
from harness.metrics.structure import score_graph


def score(graph: Any, reference: Any) -> dict[str, Any]:
    """Each is a `Graph`, a networkx graph or a file. The reference may be a benchmark too."""
    named = isinstance(reference, str | Path) and not Path(reference).is_file()
    if named and (Path(reference).is_dir() or str(reference) in list_benchmarks()):
        reference = load_benchmark(reference).graph
    true = as_graph(reference)
    return score_graph(as_graph(graph, true.nodes), true)
