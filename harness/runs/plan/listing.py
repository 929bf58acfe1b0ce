"""What there is to run."""

from typing import Any

from harness.data import list_benchmarks, load_benchmark
from harness.llm.recording.manifest import recorded_models
from harness.methods import list_methods
from harness.records.cells import SIMULATED_MODEL
from harness.runs.plan.suites import SUITES
from harness.runs.replies.sources import CASSETTES
from harness.storage.locations import shipped


def catalogue() -> dict[str, list[dict[str, Any]]]:
    """The `methods`, `benchmarks`, `suites` and `models`, each with a `name` and a `summary`."""
    places = {"Shipped cassettes": shipped("cassettes"), f"Recorded in ./{CASSETTES}": CASSETTES}
    models = {model: where for where, root in places.items() for model in recorded_models(root)}
    models[SIMULATED_MODEL] = "No language model: a mistaken graph of a set accuracy"
    return {
        "methods": [
            {"name": m.name, "summary": m.summary, "uses_model": m.uses_model, "origin": m.origin}
            for m in list_methods()
        ],
        "benchmarks": [
            {
                "name": each.name,
                "summary": f"{each.title}: {len(each.graph.nodes)} variables, "
                f"{len(each.graph.edges)} edges{', a stand-in' * each.stand_in}",
            }
            for each in map(load_benchmark, list_benchmarks())
        ],
        "suites": [{"name": suite.name, "summary": suite.summary} for suite in SUITES.values()],
        "models": [{"name": name, "summary": summary} for name, summary in models.items()],
    }
