"""What there is to run."""

from typing import NotRequired, TypedDict

from harness.data.benchmarks.listing import benchmark_summary, list_benchmarks
from harness.errors import InputError
from harness.llm.recording.manifest import recordings_in
from harness.methods import Method
from harness.methods.calling.describing import describe_method
from harness.methods.calling.worker import check_time_limit
from harness.methods.loading import method_names
from harness.records.cells import SIMULATED_MODEL
from harness.runs.plan.ceiling import CEILING
from harness.runs.plan.suites import SUITES
from harness.storage.locations import CASSETTES, shipped

SECONDS_TO_LOAD = 20


class Listed(TypedDict):
    name: str
    summary: str
    uses_model: NotRequired[bool]
    origin: NotRequired[str]


class Catalogue(TypedDict):
    methods: list[Listed]
    benchmarks: list[Listed]
    suites: list[Listed]
    models: list[Listed]
    ceilings: list[Listed]
    """Rows that a suite reads off the reference. They are no methods for a table of your own."""
    broken: list[Listed]
    """Submissions and installed methods that cannot be loaded, each with the reason."""


def catalogue(time_limit: float | None = None) -> Catalogue:
    """All that a name alone finds. A user's method gets `time_limit` seconds to load.

    >>> "leaderboard" in [suite["name"] for suite in catalogue()["suites"]]
    True
    """
    check_time_limit(time_limit)
    places = {"Shipped cassettes": shipped("cassettes"), f"Recorded in ./{CASSETTES}": CASSETTES}
    models = {
        settings.name: f"{where}; edition {settings.edition.number} of the prompts"
        for where, root in places.items()
        for settings in recordings_in(root)
    }
    models[SIMULATED_MODEL] = "No language model: a mistaken graph of a set accuracy"
    methods: list[Listed] = []
    broken: list[Listed] = []
    for name in method_names():
        try:
            methods.append(_listed(describe_method(name, time_limit or SECONDS_TO_LOAD)))
        except InputError as error:
            broken.append({"name": name, "summary": str(error)})
    return {
        "methods": methods,
        "benchmarks": [
            {"name": name, "summary": benchmark_summary(name)} for name in list_benchmarks()
        ],
        "suites": [{"name": suite.name, "summary": suite.summary} for suite in SUITES.values()],
        "models": [{"name": name, "summary": summary} for name, summary in models.items()],
        "ceilings": [_listed(CEILING)],
        "broken": broken,
    }


def _listed(method: Method) -> Listed:
    return {
        "name": method.name,
        "summary": method.summary,
        "uses_model": method.uses_model,
        "origin": method.origin,
    }
