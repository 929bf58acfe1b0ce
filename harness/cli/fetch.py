"""`harness fetch`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from harness.cli.output import JsonFlag, note, plain, print_json, split_names
from harness.errors import InputError


def fetch(
    names: Annotated[
        list[str] | None,
        Argument(help="Benchmarks or their folders. With none, say what there is to fetch."),
    ] = None,
    source: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Use your copy, and download nothing.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Download a benchmark's real data once, so that it works offline."""
    from harness.data import fetch_benchmark, list_benchmarks, load_benchmark

    wanted = [name for each in names or () for name in split_names(each)]
    if source and len(wanted) != 1:
        raise InputError("--from gives the data of one benchmark; name exactly one.")
    benchmarks = [load_benchmark(name) for name in wanted or list_benchmarks()]
    for index, name in enumerate(wanted):
        if (download := benchmarks[index].download) is None and not source:
            note(f"{name} comes with its data, so there is nothing to fetch.")
            continue
        if download and not source and not benchmarks[index].has_data:
            note(f"Downloading {download.url}")
        benchmarks[index] = fetch_benchmark(name, source)
    remote = [(each, each.download) for each in benchmarks if each.download]
    if json:
        return print_json(
            [
                {
                    "name": each.name,
                    "fetched": each.has_data,
                    "url": download.url,
                    "sha256": download.sha256,
                    "file": str(download.file),
                    "sources": each.sources,
                }
                for each, download in remote
            ]
        )
    for each, download in remote:
        ready = f"{each.default_n:,} rows, ready in {download.file}"
        state = ready if each.has_data else f"not fetched; run `harness fetch {each.name}`"
        print(plain("\n  ".join([f"{each.name}: {state}", *each.sources])))
    return None
