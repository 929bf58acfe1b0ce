"""`harness show` and `harness prune`."""

from typing import Annotated

from typer import Argument, Option

from harness.cli import options as o
from harness.cli.output import JsonFlag, note, note_all, plain, print_json
from harness.cli.parameters import with_flags
from harness.cli.progress import show_activity


def show(
    benchmark: Annotated[str, Argument(help="A benchmark's name or folder.")],
    method: Annotated[str, Argument(help="A method's name or file.")],
    model: o.Model = None,
    variant: Annotated[str, Option(metavar="NAME", help="raw, standardised or anonymous.")] = "raw",
    n: Annotated[int | None, Option("--n", metavar="ROWS", help="Rows in the sample.")] = None,
    repeat: Annotated[int, Option(metavar="N", help="Numbered from 0.")] = 0,
    cassettes: o.Cassettes = None,
    trace: Annotated[bool, Option("--trace", help="Leave out the conversation.")] = False,
    time_limit: o.TimeLimit = None,
    json: JsonFlag = False,
) -> None:
    """Print one cell's conversation with the model, and its trace."""
    from harness.report.traces import conversation_lines, trace_lines
    from harness.runs import conversation

    with show_activity(f"Running {method}"):
        record, calls = conversation(
            benchmark,
            method,
            model=model,
            variant=variant,
            n=n,
            repeat=repeat,
            cassettes=cassettes,
            time_limit=time_limit,
        )
    if json:
        said = [
            c.identity.settings | {"prompt": c.identity.prompt, "reply": c.reply().text}
            for c in calls
        ]
        return print_json({"record": record, "calls": said})
    lines = [] if trace else conversation_lines(calls, record)
    lines += ["=== Trace", *trace_lines(record["trace"])] if record["trace"] else []
    edges = [*map(" -> ".join, record["edges"]), *map(" -- ".join, record["undirected"])]
    lines += [f"=== Result: {record['status']}, F1 {record['metrics']['f1']:.3f}", *edges]
    warnings = [f"Warning: {each}" for each in record["warnings"]]
    messages = map(with_flags, filter(None, [record["error"], *warnings]))
    return print(plain("\n".join([*lines, *messages])))


def prune(
    model: o.Model = None,
    cassettes: o.Cassettes = None,
    benchmarks: Annotated[str | None, o.text("A,B", "Folders of your own benchmarks.")] = None,
    methods: Annotated[str | None, o.text("X,Y", "Files of your own methods.")] = None,
    refusals: Annotated[bool, Option("--refusals", help="Add refused prompts.")] = False,
    delete: Annotated[bool, Option("--delete", help="Remove what is listed.")] = False,
    time_limit: o.TimeLimit = None,
    json: JsonFlag = False,
) -> None:
    """List the stored replies that no cell asks for any more, and delete them if told to."""
    from harness import runs

    with show_activity("Replaying each cassette's cell"):
        unused = runs.prune(
            model=model,
            cassettes=cassettes,
            benchmarks=o.listed(benchmarks),
            methods=o.listed(methods),
            refusals=refusals,
            delete=delete,
            time_limit=time_limit,
        )
    found = [
        {"cassette": str(path), "key": each.identity.key, "prompt_ends": each.identity.prompt[-80:]}
        for path, interactions in unused.interactions.items()
        for each in interactions
    ]
    if json:
        print_json(
            {"unused": found, "unchecked": list(map(str, unused.unchecked)), "deleted": delete}
        )
    else:
        for entry in found:
            print(plain(f"{entry['cassette']}: ...{' '.join(entry['prompt_ends'].split())}"))
    note_all([f"Left alone, as its cell cannot be run: {path}" for path in unused.unchecked])
    hint = "; --delete removes them" if found and not delete else ""
    note(f"{len(found):,} unused replies{' were deleted' if delete else ''}{hint}.")
