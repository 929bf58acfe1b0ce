import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

from harness import runs
from harness.llm import LiveSettings
from tests.server import MODEL
from tests.support import files_in, write_method


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers, each in an empty folder of its own."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["dask_worker", address, "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        processes = []
        for module, *arguments in (["dask_scheduler", "--port", str(port)], worker, worker):
            command = [sys.executable, "-m", f"distributed.cli.{module}", *arguments, *local]
            folder = tmp_path_factory.mktemp("dask")
            processes.append(
                stack.enter_context(
                    subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
                )
            )
            stack.callback(processes[-1].kill)
        with Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]


def test_a_cluster_gives_a_serial_runs_results_though_a_worker_is_killed(cluster, server):
    address, workers = cluster
    body = "import time; time.sleep(0.2)\nreturn Graph(problem.variables, [problem.variables[:2]])"
    methods = ["pc", "ges", "got-cd", write_method("submissions/mine/method.py", body)]
    selection = runs.Selection(benchmarks=["asia", "alzheimers"], methods=methods, repeats=3)
    runs.run(selection, model=MODEL, live=LiveSettings(server.url), out="serial", jobs=1)
    calls, killed = len(server.requests), []

    def kill_one(run):
        if run.done >= 3 and not killed:
            os.kill(workers[0].pid, signal.SIGKILL)
            killed.append(run.done)

    runs.run(selection, model=MODEL, out="dask", scheduler=address, progress=kill_one)
    assert killed[0] < 24
    assert files_in("dask") == files_in("serial")
    missing = runs.run(
        runs.Selection(benchmarks="asia", methods="llm-bfs"), model=MODEL, scheduler=address
    )
    assert "harness record" in next(iter(missing.unrecorded.values()))
    assert len(server.requests) == calls


def test_an_unreachable_scheduler_is_one_sentence(cli):
    done = cli("replay", "--methods", "pc", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "No Dask scheduler" in done.err
