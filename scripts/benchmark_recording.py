"""Concurrency against a loopback server with 200 ms of latency, and the cost of a replayed call.

python scripts/benchmark_recording.py
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import HARNESS, seconds
from tabulate import tabulate

from harness.llm import Call, ModelStore
from harness.llm.interaction import Interaction
from harness.llm.recording.cassette import write_cassette
from harness.llm.recording.cassette_paths import cassette_path, model_folder
from harness.llm.recording.manifest import write_origins
from harness.llm.recording.settings import RecordingSettings

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.server import MODEL, Server, completion


def recording(concurrency: int) -> list[float]:
    with Server(latency=0.2) as server, TemporaryDirectory() as folder:
        command = [*HARNESS, "record", "--model", MODEL, "--base-url", server.url]
        command += ["--concurrency", str(concurrency), "--cassettes", "c", "--out", "r"]
        took = seconds(lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True))
        return [concurrency, len(server.requests), took]


def replaying(count: int) -> list[float]:
    """Microseconds a call, the reading of the cassette included."""
    calls, body = (
        [Call(f"Question {number}. " * 50) for number in range(count)],
        json.dumps(completion("A")[1]),
    )
    settings = RecordingSettings(MODEL, MODEL)
    stored = [
        Interaction(
            settings.first_to_buy(call, 0),
            "http://127.0.0.1/v1/chat/completions",
            json.dumps({"messages": [{"role": "user", "content": call.prompt}]}),
            200,
            body,
            settings.edition,
        )
        for call in calls
    ]
    with TemporaryDirectory() as folder:
        write_cassette(cassette_path(Path(folder), MODEL, "b", "cell"), stored)
        write_origins(model_folder(Path(folder), MODEL), settings, [])

        def replay() -> None:
            with ModelStore(MODEL, folder) as store, store.provider("b", "cell") as provider:
                provider.complete_all(calls)

        return [count, seconds(replay, tries=3) / count * 1e6]


if __name__ == "__main__":
    print(
        tabulate(
            map(recording, (16, 1)), ["Concurrency", "Calls", "Seconds"], "github", floatfmt=".1f"
        ),
        end="\n\n",
    )
    print(
        tabulate(
            map(replaying, (100, 2500, 25_000)),
            ["Calls in the cassette", "µs a call"],
            "github",
            floatfmt=".0f",
        )
    )
