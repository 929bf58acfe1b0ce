"""Score a few wordings of each kind of question, on the `practice` graphs alone.

    python scripts/trial_wordings.py graph graphs names choice --model NAME --base-url URL

Each wording builds a graph in the plainest way: from one reply, from one question about each
variable's effects, or from one question about each pair. Replies are kept in --cassettes, so a
second run buys nothing.
"""

import argparse
import json
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from statistics import mean
from typing import Any

from harness import Graph, Problem, Provider
from harness.data import load_benchmark
from harness.data.benchmarks.benchmark import Benchmark
from harness.llm import Call, LiveSettings, ModelStore
from harness.methods.prompting import prompt, seeded_order
from harness.metrics import score
from harness.runs import SUITES

Edges = list[tuple[str, str]]
DEFINITION = (
    "One variable is a direct cause of another if changing it changes the other, and not only by "
    "way of other variables in this list."
)
COMPLETE = "Each graph is a complete answer, with all the relations and not a part of them."
EXPLAIN = 'First give your reasoning in "reasoning", in two or three short sentences.'


def call(problem: Problem, shown: str, schema: dict[str, Any], *asks: str, **how: Any) -> Call:
    fields = {"reasoning": {"type": "string"}} if how.get("explained") else {}
    fields |= schema
    start = '"reasoning": "...", ' if how.get("explained") else ""
    form = f"Reply with JSON alone, on one line, in this form: {{{start}{shown}}}"
    form += f" {EXPLAIN}" if how.get("explained") else ""
    text = prompt(problem, DEFINITION if how.get("defined") else "", form, *asks)
    described = {"name": "answer", "strict": True, "schema": record(fields)}
    options = {"response_format": {"type": "json_schema", "json_schema": described}}
    return Call(text, options=options)


def record(fields: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def one_of(values: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(values)}


def listing(items: dict[str, Any], least: int, most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def answers(provider: Provider, calls: list[Call], field: str) -> list[Any]:
    replies = provider.chat_all(calls)
    return [[] if each.cut_off else json.loads(each.text)[field] for each in replies]


def by_graph(problem: Problem, provider: Provider, **how: Any) -> Edges:
    name, size = one_of(problem.variables), len(problem.variables)
    edges = listing(record({"cause": name, "effect": name}), 1, 3 * size)
    ask = "List the direct causal relations among these variables."
    ask += " Leave no variable out." if how.get("whole") else ""
    ask += " Give each relation once. The graph must have no cycles."
    shown = '"edges": [{"cause": NAME, "effect": NAME}, ...]'
    [found] = answers(provider, [call(problem, shown, {"edges": edges}, ask, **how)], "edges")
    return [(each["cause"], each["effect"]) for each in found]


def by_graphs(problem: Problem, provider: Provider, **how: Any) -> Edges:
    """Three graphs in one reply, of which the largest counts, as the paper's score favours it."""
    name, size = one_of(problem.variables), len(problem.variables)
    least = 1 if how.get("plain") else math.ceil(size / 2)
    graph = record({"edges": listing(record({"cause": name, "effect": name}), least, 3 * size)})
    ask = "Propose 3 different graphs of the direct causal relations among the variables."
    ask += f" {COMPLETE}" if how.get("complete") else ""
    ask += " Give each relation once in a graph. No graph may have a cycle."
    shown = '"graphs": [{"edges": [{"cause": NAME, "effect": NAME}, ...]}, ...]'
    asked = call(problem, shown, {"graphs": listing(graph, 3, 3)}, ask, **how)
    [found] = answers(provider, [asked], "graphs")
    graphs = ({(e["cause"], e["effect"]) for e in each["edges"]} for each in found)
    return sorted(max(graphs, key=len, default=set()))


def by_names(problem: Problem, provider: Provider, **how: Any) -> Edges:
    calls = []
    for node in problem.variables:
        others = [name for name in problem.variables if name != node]
        ask = f"Which of the other variables are directly caused by {node}?"
        shown, effects = '"effects": [NAME, ...]', listing(one_of(others), 0, len(others))
        if how.get("spelt_out"):
            ask += ' If there are none, give ["none"].'
            effects = listing(one_of([*others, "none"]), 1, len(others))
        calls.append(call(problem, shown, {"effects": effects}, ask, **how))
    found = zip(problem.variables, answers(provider, calls, "effects"), strict=True)
    return [(node, name) for node, names in found for name in names if name != "none"]


def by_choice(problem: Problem, provider: Provider, **how: Any) -> Edges:
    calls, meanings = [], []
    for pair in combinations(problem.variables, 2):
        a, b = seeded_order(problem, pair)
        said = [f"{a} causes {b}", f"{b} causes {a}", "Neither directly causes the other"]
        keys = said if how.get("quoted") else list("ABC")
        marks = ["-"] * 3 if how.get("quoted") else ["A.", "B.", "C."]
        lines = map(" ".join, zip(marks, said, strict=True))
        ask = "\n".join(["Which statement is most likely true?", *lines])
        shown = '"answer": STATEMENT' if how.get("quoted") else '"answer": LETTER'
        calls.append(call(problem, shown, {"answer": one_of(keys)}, ask, **how))
        meanings.append({keys[0]: [(a, b)], keys[1]: [(b, a)]})
    found = zip(meanings, answers(provider, calls, "answer"), strict=True)
    return [edge for meaning, key in found for edge in meaning.get(str(key), [])]


TRIALS: dict[str, tuple[Callable[..., Edges], list[str], int]] = {
    "graph": (by_graph, ["plain", "whole", "defined", "explained"], 15),
    "graphs": (by_graphs, ["plain", "longer", "complete"], 11),
    "names": (by_names, ["plain", "spelt_out", "explained"], 11),
    "choice": (by_choice, ["plain", "quoted", "explained"], 8),
}
"""For each kind of question: how to ask, the wordings, and the most variables in a graph."""


def trial(store: ModelStore, kind: str, wording: str) -> str:
    ask, _, most = TRIALS[kind]

    def on(benchmark: Benchmark) -> tuple[float, float, float]:
        problem, truth = benchmark.problem("raw", 100, 0), benchmark.graph
        with store.provider(benchmark.name, f"{kind}-{wording}") as provider:
            edges = ask(problem, provider, **{wording: True})
        graph = Graph(problem.variables, [(a, b) for a, b in edges if a != b])
        tokens = provider.usage.completion_tokens / provider.usage.calls
        return score(graph, truth)["f1"], len(graph.edges) / len(truth.edges), tokens

    benchmarks = map(load_benchmark, SUITES["practice"].benchmarks)
    chosen = [each for each in benchmarks if len(each.graph.nodes) <= most]
    # One graph's short questions share a prefix, so only whole graphs are asked side by side.
    with ThreadPoolExecutor(len(chosen) if kind.startswith("graph") else 1) as threads:
        f1, size, tokens = map(mean, zip(*threads.map(on, chosen), strict=True))
    return f"| {kind} | {wording} | {len(chosen)} | {f1:.2f} | {size:.1f} | {tokens:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=TRIALS)
    parser.add_argument("--wordings", nargs="+")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--cassettes", default="harness-results/trial")
    parser.add_argument("--concurrency", type=int, default=4)
    given = parser.parse_args()
    print("| Question | Wording | Graphs | Mean F1 | Edges for each true one | Tokens a reply |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    live = LiveSettings(base_url=given.base_url, concurrency=given.concurrency)
    with ModelStore(given.model, given.cassettes, live=live) as store:
        for kind in given.kinds:
            for wording in given.wordings or TRIALS[kind][1]:
                print(trial(store, kind, wording), flush=True)


if __name__ == "__main__":
    main()
