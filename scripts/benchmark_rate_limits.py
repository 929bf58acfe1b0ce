"""The README's gpt-4o-mini command, against a loopback imitation of a low tier's limits.

python scripts/benchmark_rate_limits.py

The imitation's minute lasts one second, and its next day starts when the command has stopped.
Its replies are simulated, and are thrown away with their folder.
"""

import re
import shlex
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import HARNESS
from tabulate import tabulate

from harness.data import load_benchmark
from harness.llm import Call
from harness.llm.recording.cassette import cassettes_in, read_cassette
from harness.runs import SUITES
from harness.runs.replies.expert import SimulatedExpert

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))
from tests.limits import Limits  # noqa: E402
from tests.server import Server, completion  # noqa: E402

MOST_DAYS = 5


@cache
def experts() -> dict[tuple[str, bool], SimulatedExpert]:
    """By a benchmark's domain, and by whether its names are replaced by codes."""
    return {
        (each.domain, coded): SimulatedExpert(each.graph, shown=each.codes if coded else None)
        for each in map(load_benchmark, SUITES["bank"].benchmarks)
        for coded in (False, True)
    }


def simulated(request: dict[str, Any]) -> object:
    fields = {name: value for name, value in request.items() if name != "model"}
    call = Call.of(**fields)
    text = f"{call.system} {call.prompt}"
    [expert] = [
        e
        for (domain, coded), e in experts().items()
        if domain in text and coded == ("- V0" in text)
    ]
    reply = expert.complete(replace(call, bank=call.max_tokens == 1))
    usage = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens}
    return completion(reply.text, usage=usage, logprobs=reply.logprobs)


def stored_replies(folder: str) -> int:
    """Cells share replies, and each benchmark's are counted once."""
    return sum(
        len({key for path in cassettes_in(benchmark) for key in read_cassette(path)})
        for benchmark in Path(folder).glob("cassettes/*/*/")
    )


def main() -> None:
    readme = (ROOT / "README.md").read_text("utf-8")
    [line] = re.findall(r"^harness (record --model gpt-4o-mini .*)", readme, re.MULTILINE)
    rows, limits = [], Limits(minute=1, reply=simulated)
    with Server() as server, TemporaryDirectory() as folder:
        server.respond = limits
        command = [*HARNESS, *shlex.split(line), "--base-url", server.url]
        for day in range(1, MOST_DAYS + 1):
            began = time.monotonic()
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            print(*done.stderr.splitlines()[-3:], sep="\n", end="\n\n", flush=True)
            counts = [limits.statuses[status] for status in (200, 429, 400)]
            took = round(time.monotonic() - began)
            rows.append([day, done.returncode, took, stored_replies(folder), *counts])
            if done.returncode != 3:
                break
            limits.next_day()
    headers = ["Day", "Exit status", "Seconds", "Stored so far", "Bought", "429s", "Stray 400s"]
    print(tabulate(rows, headers, "github"))


if __name__ == "__main__":
    main()
