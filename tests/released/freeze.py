"""Freeze a release: python tests/released/freeze.py FOLDER

Run it with the release's code on the path. FOLDER already holds `program.py`, `benchmarks/clinic`
and `submissions/wordy-walk/method.py`.
"""

import ast
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from surface import flags, json_fields, parameters_of
from wordy_server import serving

import harness
from harness.llm import Call, LiveSettings, ModelStore

METHODS = (
    "pc,llm-pairwise,llm-pairwise[stats=true],llm-bfs,llm-bfs[stats=true],pc-llm,got-cd,"
    "got-cd[k=5,union=false],got-cd-bfs,got-cd-guided,got-cd-fair"
)


def run(*words):
    command = [sys.executable, "-P", "-m", "harness", *words]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def save(name, value):
    Path(name).write_text(json.dumps(value, indent=1) + "\n")


def stored_files(url):
    service = ["--base-url", url, "--concurrency", "1"]
    record = ["record", "--benchmarks", "benchmarks/clinic", "--out", "results", *service]
    run(*record, "--model", "simulated-wordy", "--methods", METHODS, "--repeats", "2")
    settings = ["--temperature", "none", "--max-tokens", "300"]
    run(*record, "--model", "simulated-wordy-set", "--methods", "got-cd", *settings)
    harness.data.load_benchmark("benchmarks/clinic").sample(200).to_csv("table.csv", index=False)
    own = ["table.csv", "--method", "got-cd-fair", "--model", "simulated-wordy", "--json"]
    own += ["--protected", "Age", "--outcome", "Blood Pressure"]
    Path("discovered.json").write_text(run("discover", *own, *service))
    Path("audit.json").write_text(run("audit", *own, "--offline", "--legitimate", "Diet"))
    run("submit", "wordy-walk", "--model", "simulated-wordy", *service)

    live = LiveSettings(base_url=url, concurrency=1)
    with (
        ModelStore("simulated-killed", "cassettes", live=live) as store,
        store.provider("clinic", "llm-bfs.raw.n80.r0") as provider,
    ):
        problem = harness.data.load_benchmark("benchmarks/clinic").problem()
        save(
            "journal_edges.json",
            harness.methods.load_method("llm-bfs")(problem, provider).edges,
        )
        # The folder as a killed recorder would leave it.
        shutil.copytree("cassettes/simulated-killed", "killed/simulated-killed")
    shutil.rmtree("cassettes/simulated-killed")
    shutil.rmtree("results/.finished")


def call_keys():
    calls = [
        {"prompt": "Which?"},
        {"prompt": "Größe → 体重\n", "system": "Be brief."},
        {"prompt": "Which?", "temperature": 0, "max_tokens": 1, "sample": 2, "attempt": 1},
    ]
    return [
        {"model": model, "call": call, "repeat": repeat, "key": key}
        for model in ("simulated-wordy", "simulated-wordy-set")
        for repeat, call in enumerate(calls)
        for key in [ModelStore(model, "cassettes").identify(Call(**call), repeat).key]
    ]


def names():
    """Each module's public names: those that it defines, or lists in `__all__`."""
    root, found = Path(harness.__file__).parent, {}
    for path in sorted(root.rglob("*.py")):
        if path.stem != "__main__":
            parts = path.relative_to(root.parent).with_suffix("").parts
            module = import_module(".".join(parts).removesuffix(".__init__"))
            defined = [n for node in ast.parse(path.read_text()).body for n in _defined(node)]
            exported = getattr(module, "__all__", [])
            found[module.__name__] = {
                name: parameters_of(getattr(module, name)) if name in exported else None
                for name in sorted({*defined, *exported})
                if name[0] != "_"
            }
    return found


def _defined(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = getattr(node, "targets", [node.target] if isinstance(node, ast.AnnAssign) else [])
    return [each.id for t in targets for each in ast.walk(t) if isinstance(each, ast.Name)]


def fields():
    program, got = runpy.run_path(str(Path("program.py").resolve())), {}
    os.environ["A_KEY"] = "simulated"
    for part in ("calls", "commands"):
        with (
            serving(program["plain_reply"], ["stop"], 300) as url,
            tempfile.TemporaryDirectory() as folder,
            chdir(folder),
        ):
            got[part] = {name: sorted(json_fields(v)) for name, v in program[part](url).items()}
    return got


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    save("names.json", names())
    save("flags.json", flags())
    save("json_fields.json", fields())
    with serving() as address:
        stored_files(address)
    save("call_keys.json", call_keys())
