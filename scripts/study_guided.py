"""The LLM methods on the five benchmarks, with simulated experts of rising accuracy.

python scripts/study_guided.py [REPEATS]

It prints the tables of docs/guided-methods.md and redraws its plot.
"""

import sys
from pathlib import Path
from statistics import fmean, median

from matplotlib.figure import Figure
from tabulate import tabulate

from harness import runs
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.records.schema import Record

# got-cd scores about 0.25 with the first of these experts, and about 0.75 with the second.
POOR, GOOD = 0.25, 0.8
OTHER_ACCURACIES = (0.5, 1.0)
COMPARED = ["ges", "got-cd", "got-cd-guided", "got-cd-fair"]
PLOTTED = [*COMPARED, "llm-pairwise", "llm-bfs", "got-cd-bfs", "pc-llm"]
ABLATED = ["got-cd[union=false]", "got-cd[improve=false]"]
LINEAR = PAPER_BENCHMARKS[2:]
PLOT = Path(__file__).parents[1] / "docs" / "images" / "expert-accuracy.png"


def sweep(accuracy: float, methods: list[str], repeats: int) -> list[Record]:
    selection = runs.Selection(methods=methods, repeats=repeats, variants="standardised")
    return runs.run(selection, model=f"simulated-expert[accuracy={accuracy}]").records


def values(
    records: list[Record], method: str, key: str, benchmarks: tuple[str, ...] = PAPER_BENCHMARKS
) -> list[float]:
    chosen = (r for r in records if r["method"] == method and r["benchmark"] in benchmarks)
    found = ((r["metrics"] | r["fidelity"] | r["usage"])[key] for r in chosen)
    return [value for value in found if value is not None]


def plot(found: dict[float, list[Record]], repeats: int) -> None:
    figure, accuracies = Figure(figsize=(9, 4.2), layout="constrained"), sorted(found)
    for axes, key, label in zip(
        figure.subplots(1, 2),
        ("f1", "path_recovered"),
        ("F1", "Designated path recovered"),
        strict=True,
    ):
        for method in PLOTTED:
            means = [
                fmean(values([r for r in found[a] if r["repeat"] < repeats], method, key))
                for a in accuracies
            ]
            axes.plot(accuracies, means, "k--" if method == "ges" else "o-", label=method)
        axes.set(xlabel="Accuracy of the simulated expert", ylabel=label, ylim=(0, 1.02))
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=100)


def main(repeats: int = 20) -> None:
    found = {POOR: sweep(POOR, PLOTTED, repeats), GOOD: sweep(GOOD, PLOTTED + ABLATED, repeats)}
    rows = [
        [accuracy, method]
        + [fmean(values(found[accuracy], method, "f1", (name,))) for name in PAPER_BENCHMARKS]
        + [
            fmean(values(found[accuracy], method, "f1")),
            max(values(found[accuracy], method, "calls")),
        ]
        for accuracy, methods in ((GOOD, COMPARED + ABLATED), (POOR, COMPARED))
        for method in methods
    ]
    headers = ["Accuracy", "Method", *PAPER_BENCHMARKS, "Mean F1", "Most calls"]
    print(tabulate(rows, headers, "github", floatfmt=".2f"), end="\n\n")
    rows = [
        [method]
        + [
            f"{fmean(values(found[GOOD], method, 'path_recovered', names)):.0%}"
            for names in (*zip(LINEAR), LINEAR)
        ]
        + [median(values(found[GOOD], method, "mass_ratio", LINEAR))]
        for method in COMPARED
    ]
    print(
        tabulate(
            rows,
            ["Path recovered", *LINEAR, "Together", "Median mass ratio"],
            "github",
            floatfmt=".2f",
        ),
        flush=True,
    )
    fewer = max(repeats // 4, 1)
    plot(
        found | {accuracy: sweep(accuracy, PLOTTED, fewer) for accuracy in OTHER_ACCURACIES}, fewer
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
