"""Run the examples on a page of docs, in order, in the working folder.

Nothing here lists lines of the docs. These rules choose what is run, and what is only parsed.

A `harness` command in a fenced block is always parsed by that command's own parser. It is also run,
and must succeed, unless:
- its block is not marked `sh`; mark it `text` if it needs files that `write_fixtures` lacks;
- its line has a pipe, a redirection or an ellipsis, or leaves it in the background;
- `is_runnable` finds that it needs a download, a cluster or an extra, or runs whole suites.
`replay` and `record` are cut down by `narrowed`. Other programs' commands are left alone, but for
`pytest` after a Python block that defines a test.

A Python block is run, with the names that the page's earlier blocks defined. It is only compiled if
no block so far has imported anything, which makes it a fragment. If it holds an address or fetches
a benchmark, only its imports are run.

Inline code is never run. If it starts with a command, its flags must be that command's. If it is
a dotted name in the package, the name must exist and take the keywords that are shown.

Every model is the loopback server, and no other host can be looked up.
"""

import ast
import inspect
import io
import os
import pkgutil
import re
import shlex
import shutil
import socket
import textwrap
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer

from harness.cli import build_app
from harness.metrics import registry
from harness.runs import SHIPPED_MODEL
from tests.server import Server
from tests.support import ROOT

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
SHORT_NAMES = ("runs", "report", "submissions", "data")
VARIABLES = {"MODEL": "simulated-for-docs"}


@cache
def commands():
    return typer.main.get_command(build_app()).commands


def flags_of(command):
    parameters = commands()[command].params
    return {"--help", *(flag for each in parameters for flag in each.opts + each.secondary_opts)}


def blocks(page):
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [(language, textwrap.dedent(code)) for language, code in found]


def has_examples(page):
    return any(language == "python" or "harness " in code for language, code in blocks(page))


def inline_faults(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    spans = (" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose))
    return [f"`{span}`: {fault}" for span in spans if (fault := _fault_in(span))]


def _fault_in(span):
    command, *rest = span.removeprefix("harness ").split() or [""]
    if command in commands():
        unknown = set(re.findall(r"(?<!\S)--[a-z-]+", " ".join(rest))) - flags_of(command)
        return unknown and f"{command} has no {', '.join(sorted(unknown))}"
    if span.startswith("harness ") and re.fullmatch("[a-z][a-z-]*", command):
        return "there is no such command"
    dotted = re.fullmatch(r"(\w+)((?:\.\w+)+)(\(.*\))?", span)
    # Without its brackets, `data.csv` could as well be a file.
    if dotted and (dotted[1] == "harness" or (dotted[1] in SHORT_NAMES and dotted[3])):
        return _fault_in_call(dotted[1] + dotted[2], dotted[3])
    return None


def _fault_in_call(name, arguments):
    try:
        found = pkgutil.resolve_name("harness." + name.removeprefix("harness."))
        if arguments:
            outermost, nested = arguments[1:-1], True
            while nested:
                outermost, nested = re.subn(r"\([^()]*\)", "", outermost)
            keywords = dict.fromkeys(re.findall(r"(\w+)=", outermost))
            inspect.signature(found).bind_partial(**keywords)
    except (ImportError, AttributeError, TypeError) as error:
        return str(error)
    return None


def write_fixtures():
    """The files that the docs take the reader to have."""
    chance, rows = np.random.default_rng(0), 300
    sex, age = chance.integers(2, size=rows), chance.integers(20, 70, size=rows)
    income = (20 + 8 * sex + age / 2 + chance.normal(0, 6, rows)).round(1)
    score = (income + 5 * sex + chance.normal(0, 6, rows)).round(1)
    loans = pd.DataFrame(
        {
            "sex": np.where(sex, "male", "female"),
            "race": chance.choice(["black", "white"], rows),
            "age": age,
            "income": income,
            "score": score,
            "approved": np.where(score + chance.normal(0, 8, rows) > 48, "yes", "no"),
        }
    )
    for name in ("loans.csv", "table.csv"):
        loans.to_csv(name, index=False)
    Path("my-graph.csv").write_text("cause,effect\nAge,Brain Volume\nBrain Volume,MOCA Score\n")
    shutil.copytree(ROOT / "tests/released/07eeb9d/benchmarks/clinic", "path/to/folder")
    earlier_work = {
        f"cassettes/{SHIPPED_MODEL}/model.json": "cassettes",
        f"cassettes/{SHIPPED_MODEL}/asia/got-cd.raw.n100.r0.json": "cassettes",
        "results/benchmarks/asia.json": "harness-results",
        "results/records/paper/asia/no-model/pc.json": "harness-results",
    }
    for shipped, folder in earlier_work.items():
        copy = Path(folder, shipped.partition("/")[2])
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / shipped, copy)


def is_runnable(command, given):
    return not (
        (command == "fetch" and given["NAMES"])
        or given.get("--scheduler")
        or given.get("--engine") == "library"
        or command in ("check", "submit", "verify")
        or given.get("--suite") == "all"
        or (command == "report" and not given["--results"])
    )


def narrowed(command, given):
    """Flags that leave a suite few cells. The last of two equal flags is the one that counts."""
    if command not in ("replay", "record"):
        return []
    few = {"--benchmarks": "asia", "--methods": "pc,got-cd", "--repeats": "1", "--jobs": "1"}
    if "ablations" in (given["--suite"] or ""):
        few["--benchmarks"] = "alzheimers"
    if "bank" in (given["--suite"] or ""):
        del few["--methods"]
    return [word for flag, value in few.items() if not given[flag] for word in (flag, value)]


class Reader:
    """Follows a page as its reader would."""

    def __init__(self, cli, monkeypatch, url):
        self.cli, self.url = cli, url
        self.names = {"__name__": "__main__"}
        self.printed = []
        """The output of each command and Python block that was run."""
        self.checked = 0
        """How many commands and Python blocks were run or parsed."""
        self._has_imported = self._has_tests = False
        for name, value in {"OPENAI_BASE_URL": url, "SERVER": url, **VARIABLES}.items():
            monkeypatch.setenv(name, value)
        # An example may add a metric, which later tests must not see.
        monkeypatch.setattr(registry, "METRICS", [*registry.METRICS])
        look_up = socket.getaddrinfo

        def only_the_server(host, port, *arguments, **keywords):
            assert f"//{host}:{port}/" in url, f"An example tried to reach {host}:{port}."
            return look_up(host, port, *arguments, **keywords)

        monkeypatch.setattr(socket, "getaddrinfo", only_the_server)

    def follow(self, page):
        write_fixtures()
        for language, code in blocks(page):
            if language == "python":
                self._python(code)
            else:
                for line in code.replace("\\\n", " ").splitlines():
                    self._line(line, language == "sh")
        return self

    def _python(self, code):
        self.checked += 1
        tree, path = ast.parse(code), Path(f"example_{self.checked}.py").resolve()
        imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        self._has_imported |= bool(imports)
        if "://" in code or "fetch_benchmark(" in code:
            tree.body = imports
        elif "def test_" in code:
            self._has_tests = True
            path = path.with_name(f"test_{path.name}")
        if self._has_imported:
            path.write_text(code, encoding="utf-8")
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(tree, path, "exec"), self.names)
            self.printed.append(printed.getvalue())

    def _line(self, line, in_a_shell):
        if not re.search(r"(^|[$|&;] *)(harness|pytest)( |$)", line.strip()):
            return
        lexer = shlex.shlex(os.path.expandvars(line), posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        parts, is_plain = [[]], in_a_shell and "..." not in line
        for word in lexer:
            if word and not word.strip("|&;<>"):
                parts.append([])
                is_plain &= word in ("&&", ";")
            elif word != "$":
                parts[-1].append(word)
        for program, *words in filter(None, parts):
            if program == "harness":
                self._command(words, is_plain)
            elif program == "pytest" and is_plain and self._has_tests:
                assert pytest.main([*words, "--import-mode=importlib"]) == 0, line

    def _command(self, words, is_plain):
        self.checked += 1
        shown, (name, *rest) = shlex.join(["harness", *words]), words
        if name.startswith("-") or "--help" in rest:
            assert self.cli(*words).status == 0, shown
            return
        assert name in commands(), shown
        try:
            parsed = commands()[name].make_context(name, [*rest]).params
        except Exception as error:
            raise AssertionError(f"{shown}: {error}") from None
        given = {_as_shown(each): parsed[each.name] for each in commands()[name].params}
        if is_plain and is_runnable(name, given):
            server = ["--base-url", self.url] if given.get("--base-url") else []
            key = ["--api-key-env", "MODEL"] if given.get("--api-key-env") else []
            done = self.cli(*words, *narrowed(name, given), *server, *key)
            assert done.status in ((0, 1) if given.get("--gate") else (0,)), f"{shown}\n{done.err}"
            self.printed.append(done.out)


def _as_shown(parameter):
    return parameter.opts[0] if parameter.opts[0][0] == "-" else parameter.name.upper()


@pytest.fixture
def reader(cli, monkeypatch):
    with Server() as server:
        yield Reader(cli, monkeypatch, server.url)
