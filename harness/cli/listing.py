"""`harness list`."""

from harness.cli.output import JsonFlag, plain, print_json


def list_all(json: JsonFlag = False) -> None:
    """List the methods, benchmarks, suites and recorded models."""
    from tabulate import tabulate

    from harness.runs import catalogue

    found = catalogue()
    if json:
        return print_json(found)
    for kind, entries in found.items():
        rows = [(entry["name"], entry["summary"]) for entry in entries]
        print(plain(tabulate(rows, [kind.capitalize(), ""], disable_numparse=True)), end="\n\n")
    return None
