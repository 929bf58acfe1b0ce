"""Helpers that several test files share."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.editions import EDITIONS
from harness.llm import Provider, Reply
from harness.runs.replies.expert import SimulatedExpert

ROOT = Path(__file__).parents[1]
HARNESS = [sys.executable, "-P", "-m", "harness"]


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_process(*arguments, cwd=None, **environment):
    done = subprocess.run(
        [*HARNESS, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )
    return Finished(done.returncode, done.stdout, done.stderr)


def files_in(folder, pattern="*"):
    paths = (path for path in Path(folder).rglob(pattern) if path.is_file())
    return {str(p.relative_to(folder)): p.read_bytes() for p in paths if p.suffix != ".lock"}


class Scripted(Provider):
    """Gives these replies in turn, and then the last one again."""

    def __init__(self, *replies, edition=2):
        super().__init__("scripted", edition=edition)
        self.replies, self.calls = list(replies), []

    def complete(self, call):
        reply = self.replies[min(len(self.calls), len(self.replies) - 1)]
        self.calls.append(call)
        return reply if isinstance(reply, Reply) else Reply(reply)


def simulated(truth, settings="", edition=2):
    """A provider with the simulated expert behind it."""
    expert = SimulatedExpert(
        truth, f"simulated-expert[{settings}]" if settings else "simulated-expert"
    )
    expert.edition = EDITIONS[edition]
    return Provider(expert)


def write_method(path, body, name="mine", declaration="", head=""):
    """A method file whose function has this body."""
    lines = "\n".join(f"    {line}" for line in body.splitlines())
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"from harness import Graph, method\n{head}\n\n@method({name!r}, {declaration})\n"
        f"def find(problem, provider):\n{lines}\n"
    )
    return path
