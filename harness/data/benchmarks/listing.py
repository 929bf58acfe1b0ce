"""Name and describe the shipped benchmarks, without reading their rows or loading pandas."""

from harness.data.benchmarks.benchmark_toml import read_settings
from harness.data.benchmarks.reference import read_reference
from harness.storage.locations import shipped


def list_benchmarks() -> list[str]:
    """The names of the benchmarks in `references/`."""
    return sorted(file.parent.name for file in shipped("references").glob("*/edges.csv"))


def benchmark_summary(name: str) -> str:
    folder = shipped("references") / name
    settings, graph = read_settings(folder / "benchmark.toml"), read_reference(folder, None).graph
    size = f"{len(graph.nodes)} variables, {len(graph.edges)} edges"
    return f"{settings.title or name}: {size}{', a stand-in' * settings.stand_in}"
