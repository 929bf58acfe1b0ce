"""What a model adds to the data on the benchmarks: standardised, 100 rows, the same repeats.

python scripts/study_guided.py [--repeats 10]            the simulated expert's profiles
python scripts/study_guided.py --model smollm3-3b-q4     a recorded model, from its cassettes

It prints the tables of docs/guided-methods.md.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from harness import runs
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.records.schema import Record
from harness.runs.replies.expert_belief import PROFILES

NO_MODEL = "order-posterior"
SIMULATED_REPEATS, RECORDED_REPEATS = 10, 3


def study(
    benchmarks: Sequence[str],
    repeats: int,
    methods: Sequence[str],
    model: str | None = None,
    cassettes: Path | None = None,
) -> dict[str, list[Record]]:
    """Each method's records. A cell that fails or was never recorded ends the study."""
    selection = runs.Selection("paper", benchmarks, methods, repeats, 100, "standardised")
    records = runs.run(selection, model=model, cassettes=cassettes).records
    for record in records:
        if record["error"]:
            raise SystemExit(f"{record['method']} on {record['benchmark']}: {record['error']}")
    return {method: [each for each in records if each["method"] == method] for method in methods}


def means(records: Sequence[Record], value: Callable[[Record], float | None]) -> dict[str, float]:
    found: dict[str, list[float]] = {}
    for record in records:
        if (number := value(record)) is not None:
            found.setdefault(record["benchmark"], []).append(number)
    return {name: fmean(numbers) for name, numbers in found.items()}


def f1_row(records: Sequence[Record]) -> dict[str, float]:
    each = means(records, lambda record: record["metrics"]["f1"])
    return each | {"Mean F1": fmean(each.values())}


def show(rows: Sequence[dict[str, object]], form: str = ".2f") -> None:
    print(tabulate(rows, "keys", "github", floatfmt=form), end="\n\n", flush=True)


def simulated(benchmarks: Sequence[str], repeats: int) -> None:
    found = {"": study(benchmarks, repeats, ["ges", NO_MODEL])}
    for profile in PROFILES:
        methods = ["got-cd", "got-cd-guided", "got-cd-fair", "order-guided"]
        found[profile] = study(benchmarks, repeats, methods, f"simulated-expert[profile={profile}]")
    scores, paths = [], []
    for profile, by_method in found.items():
        for method, records in by_method.items():
            label: dict[str, object] = {"Profile": profile, "Method": method}
            calls = max(record["usage"]["calls"] for record in records)
            scores.append(label | f1_row(records) | {"Most calls": calls})
            each = means(records, lambda record: record["fidelity"]["path_recovered"])
            paths.append(label | each | {"Path recovered": fmean(each.values() or [0])})
    show(scores)
    show(paths, ".0%")


def recorded(benchmarks: Sequence[str], repeats: int, model: str, cassettes: Path | None) -> None:
    found = study(benchmarks, repeats, [NO_MODEL, "order-guided"], model, cassettes)
    alone, guided = (f1_row(records) for records in found.values())
    gain = {name: guided[name] - alone[name] for name in alone}
    rows = {NO_MODEL: alone, f"order-guided, {model}": guided, "Gain": gain}
    show([{"Method": name, **row} for name, row in rows.items()], ".3f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", help="a recorded model; without one, the simulated expert")
    parser.add_argument("--cassettes", type=Path, help="its recordings, if not the shipped ones")
    parser.add_argument("--benchmarks", default=",".join(PAPER_BENCHMARKS))
    parser.add_argument(
        "--repeats", type=int, help=f"{SIMULATED_REPEATS}, or {RECORDED_REPEATS} with --model"
    )
    given = parser.parse_args()
    benchmarks = given.benchmarks.split(",")
    if given.model:
        recorded(benchmarks, given.repeats or RECORDED_REPEATS, given.model, given.cassettes)
    else:
        simulated(benchmarks, given.repeats or SIMULATED_REPEATS)


if __name__ == "__main__":
    main()
