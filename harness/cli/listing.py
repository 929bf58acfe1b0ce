"""`harness list`."""

from typing import cast

from harness.cli import options as o
from harness.cli.output import JsonFlag, plain, print_json
from harness.cli.parameters import with_flags
from harness.cli.progress import show_activity


def list_all(time_limit: o.TimeLimit = None, json: JsonFlag = False) -> None:
    """List the methods, benchmarks, suites and recorded models."""
    from tabulate import tabulate

    from harness.runs.plan.catalogue import Listed, catalogue

    with show_activity("Loading the submitted methods"):
        found = catalogue(time_limit)
    sections = cast(dict[str, list[Listed]], found)
    for entry in sections["broken"]:
        entry["summary"] = with_flags(entry["summary"])
    if json:
        return print_json(found)
    for kind, entries in ((kind, entries) for kind, entries in sections.items() if entries):
        rows = [(entry["name"], entry["summary"]) for entry in entries]
        print(plain(tabulate(rows, [kind.capitalize(), ""], disable_numparse=True)), end="\n\n")
    return None
