"""`harness score` and `harness rescore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from harness.cli import options as o
from harness.cli.output import JsonFlag, note, note_all, print_json, split_names


def score(
    graph: Annotated[Path, Argument(help="A graph file, such as an edge CSV, DOT or GraphML.")],
    reference: Annotated[str, o.text("GRAPH", "A graph file, or a benchmark's name or folder.")],
    json: JsonFlag = False,
) -> None:
    """Compare a graph with a reference graph."""
    from harness.metrics.scoring import graphs_to_score, reading_warnings
    from harness.metrics.structure import score_graph

    found, true = graphs_to_score(graph, reference)
    note_all([f"Warning: {warning}" for warning in reading_warnings(found, true)])
    scores = score_graph(found, true)
    if json:
        return print_json(scores)
    words: dict[object, str] = {True: "yes", False: "no", None: "undefined"}
    for name, value in scores.items():
        print(
            f"{name:<12} {words[value] if value is None or type(value) is bool else f'{value:g}'}"
        )
    return None


def rescore(
    folder: Annotated[Path, Argument(help="A results folder, or a submission's.")] = o.OUT,
    benchmarks: Annotated[str | None, o.text("A,B", "Folders of your own benchmarks.")] = None,
    json: JsonFlag = False,
) -> None:
    """Score the stored graphs again with today's metrics. No method is run."""
    from harness.report import write_tables
    from harness.runs.execute.rescoring import rescore

    count = rescore(folder, benchmarks=split_names(benchmarks), notify=note)
    if (folder / "tables").is_dir():
        write_tables(folder)
    if json:
        print_json({"rescored": count})
    note(f"{count:,} records in {folder} were scored again.")
