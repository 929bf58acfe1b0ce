"""A comparison as `harness compare` prints it."""

from __future__ import annotations

import textwrap
from itertools import groupby

from harness.report.comparison import Comparison, Difference
from harness.report.measures import measure_called
from harness.report.phrases import listed
from harness.report.statistics import p_value
from harness.report.table import TextTable, shown

_HEADERS = ["Benchmark", "Repeats", "A", "B", "A − B", "95% interval", "p", "Corrected p"]


def comparison_text(comparison: Comparison) -> str:
    """A table and a sentence for each pair and metric, then how they were computed."""
    rows, parts = comparison["differences"], []
    for (a, b, metric), group in groupby(rows, lambda row: (row["a"], row["b"], row["metric"])):
        own = list(group)
        title = f"{measure_called(metric).title}: A is {a}, B is {b}"
        parts.append(TextTable("", title, _HEADERS, [*map(_cells, own)], [_finding(own[0])]).text())
    sizes = listed(f"{size:,}" for size in comparison["n"])
    method = f"Samples: the {comparison['suite']} suite, {comparison['variant']}, {sizes} rows."
    if any(row["p"] is not None for row in rows):
        method += (
            " Paired t-tests over the repeats that both ran, with Holm's correction among the "
            "means, and apart from them among the single benchmarks. Intervals are not corrected."
        )
    return "\n\n".join([*parts, textwrap.fill(method, 100)])


def _cells(row: Difference) -> list[str]:
    interval = shown(None) if row["low"] is None else f"{shown(row['low'])} to {shown(row['high'])}"
    figures = (row["repeats"], row["mean_a"], row["mean_b"], row["difference"])
    p_values = p_value(row["p"]), p_value(row["p_corrected"])
    return [row["benchmark"] or "mean of all", *map(shown, figures), interval, *p_values]


def _finding(row: Difference) -> str:
    where = f"On {row['benchmark']}" if row["benchmark"] else "Over the benchmarks"
    if row["repeats"] == 1:
        return f"{where} they share one repeat, too few to test; run both with 3 repeats."
    if row["p"] is None:
        return f"{where} the difference is the same in every repeat, so there is nothing to test."
    if not row["significant"]:
        return f"{where} the difference is not significant at 5%."
    return f"{where}, {row['a' if row['difference'] > 0 else 'b']} is significantly higher" + (
        ", and lower is better." if measure_called(row["metric"]).lower_is_better else "."
    )
