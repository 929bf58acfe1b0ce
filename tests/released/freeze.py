"""Freeze a release: PYTHONPATH=CHECKOUT python tests/released/freeze.py FOLDER

CHECKOUT is the release's source tree. FOLDER already holds `benchmarks/clinic` and
`submissions/wordy-readers/method.py`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from surface import PAGES, documented_json, json_fields
from wordy_server import serving

import harness
from harness.data import load_benchmark
from harness.llm import Call, LiveSettings, ModelStore
from harness.methods import load_method

CHECKOUT = Path(harness.__file__).parents[1]
FIRST_RELEASE = Path(__file__).resolve().with_name("d016746")
FIRST_METHODS = (
    "pc,llm-pairwise,llm-pairwise[stats=true],llm-bfs,llm-bfs[stats=true],pc-llm,got-cd,"
    "got-cd[k=5,union=false],got-cd-bfs,got-cd-guided,got-cd-fair"
)
LATER_METHODS = (
    "got-cd[together=true],llm-bfs-chat,llm-bfs-chat[stats=true],llm-pairwise-cot,llm-triplet,"
    "order-guided"
)
OWN_METHODS = (
    "examples/edges_as_json.py,examples/likelier_direction.py,examples/second_thoughts.py,"
    "submissions/wordy-readers/method.py"
)


def run(*words):
    command = [sys.executable, "-P", "-m", "harness", *words]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def save(name, value):
    Path(name).write_text(json.dumps(value, indent=1) + "\n")


def copy_docs():
    Path("docs").mkdir()
    for page in [CHECKOUT / "README.md", CHECKOUT / "CONTRIBUTING.md", *CHECKOUT.glob("docs/*.md")]:
        shutil.copy(page, "docs")
    shutil.copytree(CHECKOUT / "examples", "examples", ignore=shutil.ignore_patterns("__*"))


def record(url, model, methods, flags=""):
    cells = f"--benchmarks benchmarks/clinic --methods {methods} --jobs 1 --out results"
    run(*f"record --model {model} {cells} --base-url {url} --concurrency 1 {flags}".split())


def recordings(url):
    record(url, "simulated-wordy", f"{FIRST_METHODS},{LATER_METHODS}", "--repeats 2")
    record(url, "simulated-wordy", OWN_METHODS, "--out own-results")

    settings = "--as simulated-wordy-set --option reasoning_effort=low --option seed=7"
    record(
        url, "simulated-wordy", "got-cd,llm-bfs", f"{settings} --temperature none --max-tokens 300"
    )
    record(url, "simulated-wordy-set", "got-cd,llm-bfs,llm-pairwise", "--max-tokens 900")

    # A recording of edition 1 goes on, with methods that came after it.
    Path("continued/simulated-wordy").mkdir(parents=True)
    shutil.copy(FIRST_RELEASE / "cassettes/simulated-wordy/model.json", "continued/simulated-wordy")
    folders = "--cassettes continued --out continued-results"
    record(url, "simulated-wordy", f"{LATER_METHODS},{OWN_METHODS}", folders)
    for folder in ("own-results", "continued-results"):
        shutil.rmtree(f"{folder}/tables", ignore_errors=True)


def own_table_and_submission(url):
    service = ["--model", "simulated-wordy", "--base-url", url, "--concurrency", "1"]
    load_benchmark("benchmarks/clinic").sample(200).to_csv("table.csv", index=False)
    own = ["table.csv", "--method", "got-cd-fair", "--json", *service]
    own += ["--protected", "Age", "--outcome", "Blood Pressure"]
    Path("discovered.json").write_text(run("discover", *own))
    Path("audit.json").write_text(run("audit", *own, "--offline", "--legitimate", "Diet"))
    run("submit", "wordy-readers", "--jobs", "1", *service)


def killed_recording(url):
    live = LiveSettings(base_url=url, concurrency=1)
    with (
        ModelStore("simulated-killed", "cassettes", live=live) as store,
        store.provider("clinic", "llm-bfs.raw.n80.r0") as provider,
    ):
        problem = load_benchmark("benchmarks/clinic").problem()
        save("journal_edges.json", load_method("llm-bfs")(problem, provider).edges)
        # The folder as a killed recorder would leave it.
        shutil.copytree("cassettes/simulated-killed", "killed/simulated-killed")
    shutil.rmtree("cassettes/simulated-killed")


def call_keys():
    calls = [
        {"prompt": "Which?"},
        {"prompt": "Größe → 体重\n", "system": "Be brief."},
        {"prompt": "Which?", "temperature": 0, "max_tokens": 1, "sample": 2, "attempt": 1},
        {"prompt": "Which?", "options": {"top_logprobs": 5, "logprobs": True}},
    ]
    return [
        {"model": model, "call": call, "repeat": repeat, "key": key}
        for model in ("simulated-wordy", "simulated-wordy-set")
        for repeat, call in enumerate(calls)
        for key in [ModelStore(model, "cassettes").identify(Call(**call), repeat).key]
    ]


def documented_fields():
    """The fields that the release gives, less those that its docs do not name."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(".", folder, dirs_exist_ok=True)
        with chdir(folder):
            got = documented_json(run)
    kept = {}
    for output, pages in PAGES.items():
        text = "".join(Path("docs", page).read_text() for page in pages)
        named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
        kept[output] = [
            field
            for field in sorted(json_fields(got[output]))
            if named.issuperset(re.findall(r"\w+", field.rpartition(":")[0]))
        ]
    return kept


def remove_leftovers():
    for path in [*Path().rglob(".finished"), *Path().rglob("__pycache__")]:
        shutil.rmtree(path)
    for path in list(Path().rglob("*.lock")):
        path.unlink()


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    copy_docs()
    with serving() as address:
        recordings(address)
        own_table_and_submission(address)
        killed_recording(address)
    save("call_keys.json", call_keys())
    save("json_fields.json", documented_fields())
    remove_leftovers()
