"""The JSON that the docs describe, and the fields in it."""

import json
from pathlib import Path

import pandas as pd

# Fields that the changelog has withdrawn.
GONE = {"reader_warnings"}
AUDIT = ["audit", "people.csv", "--protected", "Age", "--outcome", "Treated", "--json"]
# Each output, with the pages that name its fields.
PAGES = {
    "audit": ["audit-json.md"],
    "records": ["records.md", "metrics.md"],
    "score": ["metrics.md"],
    "compare": ["leaderboard.md"],
    "export": ["leaderboard.md", "records.md", "metrics.md"],
}


def documented_json(run):
    """Works in a copy of a release's folder. `run` takes a command's words and gives its output."""
    people = pd.read_csv("table.csv")
    people["Age"] = (people["Age"] > 0).map({True: "old", False: "young"})
    people["Treated"] = (people["Blood Pressure"] > 0).astype(int)
    people["Ill"] = (people.pop("Blood Pressure") + people.pop("Sleep") > 0).astype(int)
    people["Stands for"] = [1 + row % 3 / 2 for row in range(len(people))]
    people.to_csv("people.csv", index=False)
    Path("graph.csv").write_text("cause,effect\nAge,Weight\nDiet,Weight\nWeight,Treated\n")
    audits = [
        "--graph graph.csv --legitimate Diet --label Ill --better 1",
        "--method pc --bootstrap 3 --estimator linear --ignore Ill",
    ]
    weights = ["--weights", "Stands for", "--weights-are", "survey", "--estimator", "linear"]
    cells = "--benchmarks benchmarks/clinic --methods got-cd,order-guided --repeats 2 --jobs 1"
    lines = {
        "records": f"replay {cells} --model simulated-wordy --out again",
        "score": "score benchmarks/clinic/edges.csv --reference benchmarks/clinic",
        "compare": "compare got-cd order-guided --results again",
    }
    got = {name: json.loads(run(*line.split(), "--json")) for name, line in lines.items()}
    requests = [*map(str.split, audits), weights]
    got["audit"] = [json.loads(run(*AUDIT, *each)) for each in requests]
    run("export", "--results", "again", "--out", "cells.csv")
    return got | {"export": dict.fromkeys(pd.read_csv("cells.csv"))}


def json_fields(value, place=""):
    """The place and kind of every value that is not null."""
    if isinstance(value, dict):
        inner = {f for key, item in value.items() for f in json_fields(item, f"{place}.{key}")}
        return inner | {f"{place}: present"}
    if isinstance(value, list):
        return {f for item in value for f in json_fields(item, f"{place}[]")} | {f"{place}: list"}
    if value is None:
        return {f"{place}: present"}
    kind = {bool: "boolean", str: "text"}.get(type(value), "number")
    return {f"{place}: present", f"{place}: {kind}"}
