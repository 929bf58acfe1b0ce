"""`harness score`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from harness.cli import options as o
from harness.cli.output import JsonFlag, print_json


def score(
    graph: Annotated[Path, Argument(help="An edge CSV, DOT, GraphML or dagitty file.")],
    reference: Annotated[str, o.text("GRAPH", "A graph file, or a benchmark's name or folder.")],
    json: JsonFlag = False,
) -> None:
    """Compare a graph with a reference graph."""
    from harness import metrics

    scores = metrics.score(graph, reference)
    if json:
        return print_json(scores)
    words = {True: "yes", False: "no", None: "undefined"}
    for name, value in scores.items():
        print(
            f"{name:<12} {words[value] if value is None or type(value) is bool else f'{value:g}'}"
        )
    return None
