"""The paper's Tables 1 to 5, from our records."""

from __future__ import annotations

from harness.audit.result import PaperAudit
from harness.records.schema import Record
from harness.report.table import TextTable, shown
from harness.report.views import K_SETTINGS, Locked, is_valid_dag, title_of

NO_PATH = "no path"
_STRUCTURE = {"Precision": "precision", "Recall": "recall", "F1": "f1", "Edges": "predicted"}
_AUDIT = ["Path recovered", "Paths", "Total effect", "Path mass"]
_UNDIRECTED = "An undirected edge counts as two predicted edges, and its graph is no DAG."
_NO_PATH_NOTE = "With no path the paper's audit reports 0, which says nothing about fairness."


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
    ]
    return [table for table in tables if table.rows]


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
        [" ".join([*size, _UNDIRECTED, *locked.source])],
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
    notes = [_UNDIRECTED, "Degraded: some replies were unreadable or cut off.", *locked.source]
    headers = ["Method", *titles, "DAGs"]
    return TextTable("table-2", "Table 2. F1 and DAG validity", headers, rows, [" ".join(notes)])


def _k_table(locked: Locked, benchmarks: list[str]) -> TextTable:
    rows = [
        [
            title_of(locked.results, benchmark),
            str(k),
            *(shown(record["metrics"].get(key)) for key in _STRUCTURE.values()),
            _dag(record),
            *_effects(record["audit"]),
            record["audit"]["verdict"] if record["audit"] else shown(None),
        ]
        for benchmark in benchmarks
        for k, method in K_SETTINGS.items()
        for record in locked.on(benchmark, [method])
    ]
    headers = ["Benchmark", "k", *_STRUCTURE, "DAG", *_AUDIT, "Verdict"]
    notes = ["The settings share their first samples.", *locked.source]
    return TextTable("table-3", "Table 3. GoT-CD's branch factor", headers, rows, [" ".join(notes)])


def _roles_table(locked: Locked) -> TextTable:
    cards = [locked.results.cards.get(benchmark) for benchmark in locked.benchmarks]
    rows = [
        [
            title_of(locked.results, card["name"]),
            card["path"][0],
            card["path"][-1],
            " → ".join(card["path"]),
            "the paper" if card["roles_from_paper"] else "the benchmark's author",
        ]
        for card in cards
        if card and card["path"]
    ]
    headers = ["Benchmark", "Protected", "Outcome", "Designated path", "Chosen by"]
    return TextTable("table-4", "Table 4. Audit roles", headers, rows)


def audit_table(
    name: str, title: str, locked: Locked, benchmarks: list[str], methods: list[str]
) -> TextTable:
    rows = []
    for benchmark in benchmarks:
        card = locked.results.cards.get(benchmark)
        audits = {"reference": card["audit"] if card else None}
        for record in locked.on(benchmark, methods):
            failed = record["status"] == "failed"
            audits[record["method"] + " (failed)" * failed] = record["audit"]
        rows += [
            [
                title_of(locked.results, benchmark),
                graph,
                *_effects(audit),
                *(_on_paths(audit, audit["discrete"][key]) for key in ("te", "nde", "nie")),
                shown(len(audit["edges_removed"])),
                audit["verdict"],
            ]
            for graph, audit in audits.items()
            if audit
        ]
    notes = [
        _NO_PATH_NOTE,
        "Effects are least squares in the data's units, and on state codes for discrete data.",
        "TE, NDE and NIE are on variables split in two. Removed: edges dropped to make a DAG.",
        "The verdict alone rests on the data, not on the graph.",
        *locked.source,
    ]
    headers = ["Benchmark", "Graph", *_AUDIT, "TE", "NDE", "NIE", "Removed", "Verdict"]
    return TextTable(name, title, headers, rows, [" ".join(notes)])


def _effects(audit: PaperAudit | None) -> list[str]:
    if audit is None:
        return [shown(None)] * len(_AUDIT)
    sizes = (_on_paths(audit, audit[key]) for key in ("total_effect", "path_mass"))
    return [shown(audit["path_recovered"]), shown(audit["path_count"]), *sizes]


def _on_paths(audit: PaperAudit, value: float | None) -> str:
    return shown(value) if audit["path_count"] else NO_PATH
