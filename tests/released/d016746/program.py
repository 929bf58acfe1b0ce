"""Uses every import, keyword and flag that the release documents, in the working folder.

It has taken the changelog's upgrade steps. Both functions return the JSON that they got, by name.
"""

import io
import json
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path

import networkx as nx

from harness import Graph, Problem, Provider, method, runs, submissions
from harness import report as reports
from harness.audit import audit, audit_page, audit_text
from harness.cli import main
from harness.data import load_benchmark, write_graph
from harness.errors import HarnessError, InputError
from harness.llm import Call, LiveSettings, Question
from harness.methods import load_method
from harness.methods.prompting import prompt
from harness.methods.replies import read_choice, read_edges, read_names
from harness.metrics import score
from harness.runs import discover, open_model

CLINIC = str(Path(__file__).parent / "benchmarks" / "clinic")
MODEL = "simulated-for-a-program"


@method("in-a-script", uses_model=True, uses_data=False, floor=False, version=2)
def in_a_script(problem: Problem, provider: Provider, *, samples: int = 1) -> Graph:
    """Ask in each documented way."""
    names = problem.variables
    edges = provider.ask(prompt(problem, "Edges"), lambda text: read_edges(text, names), sample=1)
    [causes, letter] = provider.read(
        [
            Question(Call(prompt(problem, "Names")), lambda text: read_names(text, names)),
            Question(Call("A letter"), lambda text: read_choice(text, {"A": "No", "B": "Yes"})),
        ]
    )
    assert (letter, problem.engine, problem.seed, problem.discrete) == ("B", "fast", 0, frozenset())
    assert (problem.protected, problem.outcome) == ("Age", "Blood Pressure")
    assert problem.domain and problem.descriptions and len(problem.data) == 80
    edges += [(cause, "Weight") for cause in causes]
    return Graph(names, edges, undirected=(), confidence={edges[0]: 1}, warnings=(), trace=())


def table():
    data = load_benchmark(CLINIC).sample(400).round(3)
    data["Age"] = (data["Age"] > 0).astype(int)
    data["Ward"] = [row % 3 for row in range(len(data))]
    data["Bill"] = data["Blood Pressure"] + data["Sleep"][::-1].to_numpy()
    data["Note"] = data["Diet"][::-1].to_numpy()
    data.to_csv("table.csv", index=False)
    return data


def calls(url):
    data, got = table(), {}
    live = LiveSettings(base_url=url, max_calls=50, concurrency=1)
    problem = load_benchmark(CLINIC).problem()
    with open_model(MODEL, live) as provider:
        found = in_a_script(problem, provider)
    assert set(found.edges) == {("Age", "Weight"), ("Weight", "Blood Pressure"), ("Diet", "Weight")}
    assert Graph.from_networkx(found.to_networkx()) == found
    assert load_method("pc[alpha=0.01]")(problem, None).nodes

    write_graph(discover(load_benchmark(CLINIC).sample(1000), "ges"), "graph.dot")
    got["score"] = score("graph.dot", CLINIC)
    columns = {"categorical": ["Ward"], "ignore": ["Note"], "engine": "fast", "seed": 1}
    wording = {"variables": {"Age": "In years"}, "domain": "A clinic."}
    roles = {"protected": "Age", "outcome": "Blood Pressure"}
    with open_model(MODEL, live, cassettes="tapes", seed=1) as provider:
        assert discover(data, "got-cd", provider=provider, **columns, **wording, **roles).edges
    got["audit"] = audit(
        *(data, "Age", "Blood Pressure"),
        method="ges",
        confounders=["Ward"],
        after_outcome=["Bill"],
        legitimate=["Diet"],
        forbid=["Weight->Age"],
        require=[("Age", "Weight"), ("Weight", "Blood Pressure"), ("Age", "Blood Pressure")],
        reference_group="0",
        tolerance=0.2,
        bootstrap=3,
        provider=None,
        **columns,
        **wording,
    )
    given = nx.DiGraph([("Weight", "Blood Pressure")])
    got["audit of a graph"] = report = audit(data, "Age", "Weight", graph=given, ignore=["Bill"])
    assert report["verdict"] == "missed-by-graph"
    assert "Weight" in audit_text(report) and "<svg" in audit_page(report)
    try:
        audit(data, "Height", "Weight", graph=given)
    except InputError as error:
        assert isinstance(error, HarnessError)
    else:
        raise AssertionError("An unknown column was accepted.")

    selection = runs.Selection(benchmarks=[CLINIC], methods=["pc", "got-cd"])
    assert runs.estimate(selection, model=MODEL)
    run = runs.run(selection, model=MODEL, live=live, out="mine", jobs=1)
    got["records"] = json.loads(json.dumps(run.records))
    reports.write_tables("mine")
    assert "pc" in reports.printed_tables(run.results).lower()
    assert reports.check_run(run, Path("mine")) == reports.stale_tables(Path("mine")) == []
    reports.write_site(runs.load_results("mine", submissions=runs.find_submissions()), "my-site")
    assert Path("my-site/index.html").is_file()
    record, said = runs.conversation(CLINIC, "got-cd", model=MODEL)
    assert record["usage"]["calls"] == len(said)
    assert runs.prune(model=MODEL, benchmarks=[CLINIC]) is not None
    got["catalogue"] = runs.catalogue()
    assert submissions.new_method("from-python").is_file()
    assert all(map(callable, (submissions.check, submissions.submit, submissions.verify)))
    return got


SERVICE = "--base-url {url} --api-key-env A_KEY --max-cost 5 --max-calls 99 --prices prices.toml"
SAMPLING = "--concurrency 2 --temperature 0.5 --max-tokens 500 --token-field max_tokens"
CELLS = (
    "--suite paper --benchmarks {clinic} --methods pc,got-cd --repeats 1 --n 60 --variants raw "
    "--model {model} --cassettes tapes --engine fast --jobs 1 --time-limit 300 --fresh"
)
TABLE = (
    "table.csv --protected Age --outcome 'Blood Pressure' --categorical Ward --ignore Note "
    "--variables variables.csv --domain Patients --engine fast --seed 1 --model {model} "
    "--cassettes tapes"
)
COMMANDS = {
    "record --dry-run": f"record {CELLS} {SERVICE} --dry-run",
    "record": f"record {CELLS} {SERVICE} {SAMPLING} --out a --timeout 60 --retries 1 --note Hello",
    "replay": f"replay {CELLS} --out b --check --against a",
    "show": "show {clinic} got-cd --model {model} --variant raw --n 60 --repeat 0 --trace "
    "--cassettes tapes",
    "prune": "prune --model {model} --cassettes tapes --benchmarks {clinic} --methods pc "
    "--refusals --delete",
    "discover": f"discover {TABLE} {SERVICE} {SAMPLING} --method got-cd --out graph.graphml",
    "discover --offline": f"discover {TABLE} --method got-cd --offline",
    "audit --offline": f"audit {TABLE} {SERVICE} --method got-cd --offline --html audit.html",
    "audit": f"audit {TABLE} --graph graph.csv --confounders Ward --after-outcome Bill "
    "--legitimate Diet --forbid 'Weight->Age' --require 'Diet->Weight' --reference-group 0 "
    "--tolerance 5 --bootstrap 0 --gate",
    "score": "score graph.csv --reference {clinic}",
    "list": "list",
    "new-method": "new-method asker --llm",
    "new-method again": "new-method plain --data-only",
    "check": "check plain --time-limit 300",
    "submit": f"submit plain --model {{model}} {SERVICE} --concurrency 2 --author Nobody "
    "--url https://example.org --jobs 1",
    "verify": "verify --suite anonymous --jobs 1",
    "report": "report --out site --results a --results b",
}
WITHOUT_JSON = ("new-method", "report")


def commands(url):
    """The variable A_KEY must be set."""
    table()
    Path("prices.toml").write_text(f'["{MODEL}"]\ninput = 0.1\noutput = 0.2\n')
    Path("variables.csv").write_text("name,description\nAge,In years\n")
    Path("graph.csv").write_text("cause,effect\nAge,Weight\nWeight,Blood Pressure\n")
    got = {}
    for name, line in COMMANDS.items():
        words = shlex.split(line.format(url=url, model=MODEL, clinic=shlex.quote(CLINIC)))
        with_json = words[0] not in WITHOUT_JSON
        before, sys.argv = sys.argv, ["harness", *words, *["--json"] * with_json]
        try:
            with redirect_stdout(io.StringIO()) as printed:
                main()
        except SystemExit as ended:
            assert not ended.code, f"harness {line} ended with status {ended.code}"
        finally:
            sys.argv = before
        if with_json:
            got[f"harness {name}"] = json.loads(printed.getvalue())
    return got


def plain_reply(asked, _):
    edges = "1. Age -> Weight\n2. Weight -> Blood Pressure\nEND"
    return {"Names": "Diet", "letter": "B"}.get(asked.split()[-1], edges)
