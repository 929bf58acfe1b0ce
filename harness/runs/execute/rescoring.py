"""Judge stored graphs again, with no method run and no reply read."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from harness.data import load_benchmark
from harness.errors import InputError
from harness.metrics.registry import revised_metrics
from harness.records import load_results
from harness.records.migrate import stored_graph
from harness.records.schema import FORMAT
from harness.records.store import write_results
from harness.runs.execute.judging import Truth, card, judge


def rescore(
    folder: str | Path,
    *,
    benchmarks: Sequence[str | Path] = (),
    notify: Callable[[str], None] = lambda message: None,
) -> int:
    """Rewrite the metrics, audit and fidelity of each record in a folder, and count the records.

    Args:
        folder: A results folder, or a submission's.
        benchmarks: The folders of any benchmarks that a name alone does not load.
        notify: Told of records that are left as they are, because their data are not here.

    Example:
        rescore("harness-results", benchmarks=["benchmarks/clinic"])
    """
    given = {each.name: each for each in map(load_benchmark, benchmarks)}
    load = cache(lambda name: given.get(name) or load_benchmark(name))
    records = load_results(folder).records
    cards = {name: card(load(name)) for name in {record["benchmark"] for record in records}}
    done, left = [], Counter[str]()
    for record in records:
        name, stamp = record["benchmark"], record["stamp"]
        if stamp["reference_sha256"] != cards[name]["reference_sha256"]:
            raise InputError(
                f"The benchmark {name} has changed since {record['method']} ran on it, so its "
                "graphs answer another question; run the methods again."
            )
        rows = record["n"] if load(name).path else 0  # Only an audit reads them.
        if rows and not load(name).has_data:
            left[name] += 1
            continue
        truth = Truth.of(load(name), rows, record["repeat"], record["variant"])
        record.update(judge(stored_graph(record, cards[name]), truth))
        stamp["metric_versions"] = revised_metrics()
        record["format"] = FORMAT  # Its audit now holds codes.
        done.append(record)
    write_results(Path(folder), done, (cards[name] for name in cards if name not in left))
    for name, count in sorted(left.items()):
        notify(
            f"Not scored again: the {count:,} records of {name}, whose data are not here; "
            f"`harness fetch {name}` gets them."
        )
    return len(done)
