"""The paper's Tables 1 to 5, from our records."""

from __future__ import annotations

from collections.abc import Sequence

from harness.audit.result import PaperAudit
from harness.records.migrate import awaits_rescoring
from harness.records.paper_names import ONE_PROMPT, PAPER_BENCHMARKS
from harness.records.schema import Card, Record
from harness.report.paper.audit_figures import RESCORE, dag_count, figure, has_path
from harness.report.table import TextTable, shown
from harness.report.views import K_SETTINGS, Locked, is_valid_dag, title_of

_STRUCTURE = {"Precision": "precision", "Recall": "recall", "F1": "f1", "Edges": "predicted"}
_LINEAR = {
    "Path recovered": "path_recovered",
    "Paths": "path_count",
    "Total effect": "total_effect",
    "Path mass": "path_mass",
}
_DISCRETE = {"TE": "te", "NDE": "nde", "NIE": "nie"}
_UNDIRECTED = "An undirected edge counts as two predicted edges, and its graph is no DAG."
_AUDIT_NOTES = (
    "Path recovered: the graph holds the designated path of Table 4. Total effect and path mass "
    "are the paper's TE_lin and PSE_|.|: the sum of the effects along all paths, and of their "
    "sizes, by least squares in the data's units (on state codes for discrete data). TE, NDE "
    "and NIE are on variables split in two. With no path the paper's audit reports 0, which says "
    "nothing about fairness.",
    "DAGs: how many the graph allows. Where the paper audits one, we audit each, and give the "
    "range, in which a DAG with no path counts as 0. Undirected edges are pointed in every way "
    "that makes no cycle and no new collider.",
)
_MARKS = {
    "cycles cut": "Cycles cut: in every way that drops no needless edge.",
    "new colliders": "New colliders: no way avoids them, so those with the fewest are audited.",
    "drawn": "Drawn: there are too many to list, so the row speaks for a random few.",
}
_VERDICT_NOTE = (
    "These verdicts are this project's, and the paper has none. They test each graph against "
    "the data. effect-found: the data show an effect, and a DAG of the graph has a route for it. "
    "missed-by-graph: they show one that no DAG of the graph accounts for. inconclusive: the rows "
    "neither show an effect nor rule one out. within-tolerance: they rule one out."
)


def paper_tables(locked: Locked) -> list[TextTable]:
    main = [name for name in locked.methods if name not in (K_SETTINGS[1], K_SETTINGS[5])]
    first = sorted(locked.benchmarks, key=lambda name: name != "alzheimers")
    if not first:
        return []
    tables = [
        structure_table("table-1", "Table 1. Structure", locked, first[0], main),
        _f1_table(locked, main),
        _k_table(locked, first),
        _roles_table(locked),
        audit_table("table-5", "Table 5. The path-specific audit", locked, first, main),
        verdict_table("verdicts", "Not in the paper: our audit's verdicts", locked, first),
    ]
    return [table for table in tables if table.rows]


def _source(locked: Locked, methods: Sequence[str]) -> list[str]:
    forms = (
        f"{ONE_PROMPT} asks for its k candidates in one prompt, as the paper does; got-cd "
        "samples one prompt k times."
    )
    return [*[forms] * (ONE_PROMPT in methods), *locked.source]


def structure_table(
    name: str, title: str, locked: Locked, benchmark: str, methods: list[str]
) -> TextTable:
    records = locked.on(benchmark, methods)
    rows = [
        [
            record["method"],
            *(shown(record["metrics"].get(key)) for key in (*_STRUCTURE.values(), "shd")),
            _dag(record),
            shown(record["usage"]["calls"]),
            record["status"],
        ]
        for record in records
    ]
    size = [f"The reference has {record['metrics']['true']} edges." for record in records[:1]]
    return TextTable(
        name,
        f"{title} on {title_of(locked.results, benchmark)}",
        ["Method", *_STRUCTURE, "SHD", "DAG", "Calls", "Status"],
        rows,
        [" ".join([*size, _UNDIRECTED, *_source(locked, methods)])],
    )


def _dag(record: Record) -> str:
    if record["status"] == "failed":
        return "failed"
    return (
        "yes"
        if is_valid_dag(record)
        else "cycle"
        if record["metrics"]["has_cycle"]
        else "undirected"
    )


def _f1_table(locked: Locked, methods: list[str]) -> TextTable:
    def entry(record: Record | None) -> str:
        if record is None or record["status"] == "failed":
            return "failed" if record else shown(None)
        marks = [_dag(record)] * (not is_valid_dag(record)) + ["degraded"] * (
            record["status"] != "ok"
        )
        return shown(record["metrics"]["f1"]) + (f" ({', '.join(marks)})" if marks else "")

    rows = []
    for method in methods:
        cells = [locked.cells.get((benchmark, method)) for benchmark in locked.benchmarks]
        valid = [is_valid_dag(record) for record in cells if record]
        rows.append([method, *map(entry, cells), f"{sum(valid)} of {len(valid)}"])
    titles = [title_of(locked.results, benchmark) for benchmark in locked.benchmarks]
    notes = [_UNDIRECTED]
    if any("degraded" in cell for row in rows for cell in row):
        notes.append("Degraded: some replies were unreadable or cut off.")
    notes += _source(locked, methods)
    headers = ["Method", *titles, "DAGs"]
    return TextTable("table-2", "Table 2. F1 and DAG validity", headers, rows, [" ".join(notes)])


def _k_table(locked: Locked, benchmarks: list[str]) -> TextTable:
    settings = sorted(
        [*((str(k), m) for k, m in K_SETTINGS.items()), ("3, one prompt", ONE_PROMPT)]
    )
    rows = [
        [
            title_of(locked.results, benchmark),
            k,
            *(shown(record["metrics"].get(key)) for key in _STRUCTURE.values()),
            _dag(record),
            *(_figure(record, key) for key in _LINEAR.values()),
        ]
        for benchmark in benchmarks
        for k, method in settings
        for record in locked.on(benchmark, [method])
    ]
    headers = ["Benchmark", "k", *_STRUCTURE, "DAG", *_LINEAR]
    notes = ["Generate is sampled k times, and the settings share their first samples."]
    if ONE_PROMPT in locked.methods:
        notes.append('"One prompt" asks for all k candidates at once, as the paper does.')
    notes += ["The last four columns are as in Table 5.", *locked.source]
    return TextTable("table-3", "Table 3. GoT-CD's branch factor", headers, rows, [" ".join(notes)])


def _roles_table(locked: Locked) -> TextTable:
    cards = [locked.results.cards.get(benchmark) for benchmark in locked.benchmarks]
    rows = [
        [
            title_of(locked.results, card["name"]),
            card["path"][0],
            card["path"][-1],
            " → ".join(card["path"]),
            _chooser(card),
        ]
        for card in cards
        if card and card["path"]
    ]
    headers = ["Benchmark", "Protected", "Outcome", "Designated path", "Chosen by"]
    note = (
        "The paper's text gives the roles for Alzheimer's alone. Elsewhere its audits may be of "
        "other variables than ours."
    )
    return TextTable("table-4", "Table 4. Audit roles", headers, rows, [note])


def _chooser(card: Card) -> str:
    if card["roles_from_paper"]:
        return "the paper"
    return "this project" if card["name"] in PAPER_BENCHMARKS else "its benchmark.toml"


def audit_table(
    name: str, title: str, locked: Locked, benchmarks: list[str], methods: list[str]
) -> TextTable:
    """The paper's audit alone. Ours is in `verdict_table`."""
    headers = ["Benchmark", "Graph", "DAGs", "Any path", *_LINEAR, *_DISCRETE]
    rows = []
    for benchmark in benchmarks:
        card, where = locked.results.cards.get(benchmark), title_of(locked.results, benchmark)
        if card and card["audit"]:
            rows.append([where, "reference", *audit_columns(card["audit"]).values()])
        for record in locked.on(benchmark, methods):
            graph = record["method"] + " (failed)" * (record["status"] == "failed")
            if awaits_rescoring(record):
                rows.append([where, graph, RESCORE, *[shown(None)] * len(headers[3:])])
            elif record["audit"]:
                rows.append([where, graph, *audit_columns(record["audit"]).values()])
    marks = [note for mark, note in _MARKS.items() if any(mark in row[2] for row in rows)]
    columns, dags = _AUDIT_NOTES
    notes = [columns, " ".join([dags, *marks]), *_source(locked, methods)]
    return TextTable(name, title, headers, rows, notes)


def audit_columns(audit: PaperAudit) -> dict[str, str]:
    """A row of Table 5."""
    figures = {header: figure(audit, key) for header, key in (_LINEAR | _DISCRETE).items()}
    return {"DAGs": dag_count(audit), "Any path": has_path(audit), **figures}


def _figure(record: Record, quantity: str) -> str:
    audit = None if awaits_rescoring(record) else record["audit"]
    return figure(audit, quantity) if audit else shown(None)


def verdict_table(name: str, title: str, locked: Locked, benchmarks: list[str]) -> TextTable:
    def verdict(record: Record | None) -> str:
        if record is None or not record["audit"]:
            return shown(None)
        if record["status"] == "failed":
            return "failed"
        return RESCORE if awaits_rescoring(record) else record["audit"]["verdict"]

    cards = locked.results.cards
    true = {b: audit for b in benchmarks if b in cards and (audit := cards[b]["audit"])}
    rows = [["reference", *(audit["verdict"] for audit in true.values())]]
    rows += [[m, *(verdict(locked.cells.get((b, m))) for b in true)] for m in locked.methods]
    headers = ["Method", *(title_of(locked.results, benchmark) for benchmark in true)]
    return TextTable(name, title, headers, rows if true else [], [_VERDICT_NOTE, *locked.source])
