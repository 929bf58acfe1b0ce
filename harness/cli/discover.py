"""`harness discover`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from harness.cli import options as o
from harness.cli.flags.knowledge_flags import KnowledgeFlags
from harness.cli.flags.model_flags import ModelFlags
from harness.cli.flags.own_model import model_for_table
from harness.cli.flags.table_flags import TableFlags
from harness.cli.output import JsonFlag, note_all, plain, print_json, refuse_if_input
from harness.cli.parameters import with_flags
from harness.cli.progress import show_activity


@dataclass(frozen=True)
class DiscoveryFlags:
    """Each field is the keyword of `discover` that has its name."""

    variables: o.Variables = None
    domain: o.Domain = ""
    protected: Annotated[str | None, o.text("S", "The protected attribute, if needed.")] = None
    outcome: Annotated[str | None, o.text("Y", "The outcome, if needed.")] = None
    engine: o.Engine = "fast"
    seed: o.Seed = 0
    time_limit: o.TimeLimit = None


def discover(
    data: o.Data,
    method: Annotated[str, o.text("NAME", "A method's name, file or folder; see `harness list`.")],
    search: DiscoveryFlags,
    knowledge: KnowledgeFlags,
    table: TableFlags,
    model: ModelFlags,
    cassettes: o.Cassettes = None,
    offline: o.Offline = False,
    out: Annotated[
        Path | None, o.text("FILE", "A .csv, .dot, .graphml, .dagitty or .json.")
    ] = None,
    force: o.Force = False,
    json: JsonFlag = False,
) -> None:
    """Find a causal graph in your own table."""
    from harness import runs
    from harness.data.graph_files.writing import GRAPH_FILE, graph_json, graph_writer, write_graph
    from harness.methods.calling.describing import describe_method
    from harness.storage.outputs import check_output

    with show_activity(f"Running {method}"):
        found = describe_method(method, search.time_limit)
        if out:  # What cannot be written is refused before any money is spent.
            graph_writer(out)
            refuse_if_input(out, data, search.variables, found.source, *found.helper_files.values())
            check_output(out, GRAPH_FILE, force=force)
        with model_for_table(
            found, model, data, cassettes=cassettes, seed=search.seed, offline=offline
        ) as provider:
            settings = asdict(search) | asdict(knowledge)
            graph = runs.discover(data, found, provider=provider, **settings, **table.keywords())
    if out:
        write_graph(graph, out)
    note_all([f"Warning: {warning}" for warning in graph.warnings])
    if json:
        return print_json({**graph_json(graph), "warnings": [*map(with_flags, graph.warnings)]})
    lines = [*map(" -> ".join, graph.edges), *map(" -- ".join, graph.undirected)]
    return print(plain("\n".join(lines)) or "No edges were found.")
