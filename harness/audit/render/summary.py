"""An audit in words and small tables, which the terminal and the page both show."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from tabulate import tabulate

Report = Mapping[str, Any]

_MOST_SMALL_EFFECTS, _MOST_PATHS, _MOST_EDGES = 5, 10, 12
_INTERVAL = ["Effect", "95% interval"]


@dataclass
class Section:
    title: str
    notes: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def audit_text(report: Report) -> str:
    blocks = [f"Verdict: {report['verdict']}\n{textwrap.fill(report['reason'], 100)}"]
    for section in sections(report):
        lines = [textwrap.fill(note, 98) for note in section.notes]
        if section.rows:
            lines.append(tabulate(section.rows, section.headers, disable_numparse=True))
        blocks.append(section.title + "\n" + textwrap.indent("\n".join(lines), "  "))
    return "\n\n".join(blocks)


def sections(report: Report) -> list[Section]:
    found = [_evidence(report), *_paths(report), *_legitimate(report), *_stability(report)]
    if report["missing_edges"]:
        edges = [" -> ".join(edge) for edge in report["missing_edges"][:_MOST_EDGES]]
        found.append(Section("Edges that the graph is most likely to lack", ["; ".join(edges)]))
    hidden = "Nothing outside the table causes two of its columns."
    found.append(Section("Assumptions", [*report["assumptions"], hidden]))
    return found + [Section("Warnings", report["warnings"])] * bool(report["warnings"])


def shown_effects(report: Report) -> list[Report]:
    """Those against the reference group, but of the unsupported indirect ones only the largest."""
    effects = [e for e in report["effects"] if e["versus"] == report["versus"] or e["supported"]]
    small = [effect for effect in effects if effect["via"] and not effect["supported"]]
    small.sort(key=lambda effect: -abs(effect["estimate"]))
    hidden = {id(effect) for effect in small[_MOST_SMALL_EFFECTS:]}
    return [effect for effect in effects if id(effect) not in hidden]


def effect_name(effect: Report, report: Report) -> str:
    name = f"through {effect['via']}" if effect["via"] else effect["kind"]
    return name + _between(effect, report)


def _between(entry: Report, report: Report) -> str:
    """A lone pair of groups is named once, in the report's `units`."""
    return f" ({entry['group']} against {entry['versus']})" if report["groups"][1:] else ""


def _interval(entry: Report | None, key: str = "estimate") -> list[str]:
    if entry is None:
        return ["no path", ""]
    bounded = entry["low"] is not None and entry["high"] is not None
    bounds = f"{entry['low']:+.3g} to {entry['high']:+.3g}" if bounded else "too few rows"
    return [f"{entry[key]:+.3g}", bounds]


def _evidence(report: Report) -> Section:
    dropped = f" ({report['rows_dropped']:,} left out)" if report["rows_dropped"] else ""
    notes = [
        f"From {report['rows']:,} rows{dropped}. An effect is {report['units']}. One standard "
        f"deviation (SD) of {report['outcome']} is {report['outcome_sd']:.3g}. As many routes "
        "are tested, one counts as shown only on more evidence than its own interval gives."
    ]
    if report["robustness"]:
        notes.append(
            "To explain away the effect in the verdict, a hidden confounder would have to account "
            f"for {report['robustness']:.0%} of what is unexplained at both ends of its "
            "weakest link."
        )
    rows = [
        [
            effect_name(effect, report),
            *_interval(effect),
            f"{effect['standardised']['estimate']:+.2f}",
            "yes" if effect["supported"] else "no",
            "yes" if effect["carried"] else "no",
        ]
        for effect in shown_effects(report)
    ]
    headers = ["Route", *_INTERVAL, "In SDs", "Shown", "In the graph"]
    return Section("What the data say, whatever the graph", notes, headers, rows)


def _paths(report: Report) -> Iterator[Section]:
    count, ends = report["path_count"], f"from {report['protected']} to {report['outcome']}"
    stable = (report["stability"] or {}).get("paths", [])
    shares = {tuple(path["nodes"]): f"{path['share']:.0%}" for path in stable}
    for group in report["groups"] if count else [report]:
        notes = [f"The graph has {f'{count:,}' if count else 'no'} path{'s' * (count > 1)} {ends}."]
        if spread := group["effect_range"]:
            notes.append(_range(spread))
        rows = [
            [" -> ".join(path["nodes"]), *_interval(path, "effect")]
            + ([shares[tuple(path["nodes"])]] if shares else [])
            for path in group["paths"][:_MOST_PATHS]
        ]
        if count > 1:
            sums = {"all indirect paths": "indirect_effect"} if group["direct_effect"] else {}
            sums["all paths"] = "graph_effect"
            rows += [
                [name, *_interval(group[key])] + [""] * bool(shares) for name, key in sums.items()
            ]
        title = "What the graph says" + (_between(group, report) if count else "")
        yield Section(title, notes, ["Path", *_INTERVAL] + ["Survives"] * bool(shares), rows)


def _range(spread: Report) -> str:
    dags = f"{spread['dags']} {'sampled ' * spread['sampled']}DAGs that its undirected edges allow"
    if spread["without_path"] == spread["dags"]:
        return f"Nor has any of the {dags}."
    empty = f"; {spread['without_path']} of them have no path" if spread["without_path"] else ""
    low, high = (f"{spread[end]:+.3g}" for end in ("low", "high"))
    span = f"is always {low}" if low == high else f"runs from {low} to {high}"
    return (
        f"Over the {dags}, the total effect {span}{empty}. Paths are for the one that best meets "
        "the assumptions."
    )


def _legitimate(report: Report) -> Iterator[Section]:
    if report["legitimate"]:
        sources = {"by_data": "the data", "by_graph": "the graph"}
        rows = [
            [part + _between(group, report), source, *_interval(group["legitimate"][key][part])]
            for group in report["groups"]
            for key, source in sources.items()
            if group["legitimate"][key]
            for part in ("fair", "unfair")
        ]
        note = (
            f"Fair means through {', '.join(report['legitimate']['mediators'])}: anywhere on a "
            "path by the graph, and as the last step by the data. The verdict covers both parts."
        )
        yield Section("Fair and unfair parts", [note], ["Part", "By", *_INTERVAL], rows)


def _stability(report: Report) -> Iterator[Section]:
    if stable := report["stability"]:
        note = (
            f"{report['method']} was rerun on {stable['resamples']} resamples of the rows, and "
            f"allowed a path from {report['protected']} to {report['outcome']} in "
            f"{stable['any_path']:.0%}."
        )
        near = {node for path in report["paths"] for node in path["nodes"]}
        near |= {report["protected"], report["outcome"]}
        rows = [
            [" -> ".join(each["edge"]), f"{each['share']:.0%}", "yes" if each["in_graph"] else "no"]
            for each in stable["edges"]
            if near & set(each["edge"])
        ]
        headers = ["Edge", "Survives", "In the graph"]
        yield Section("How stable the graph is", [note], headers, rows[:_MOST_EDGES])
