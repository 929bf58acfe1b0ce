"""Install the wheel outside the checkout, and follow CONTRIBUTING.md as it is written."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.server import MODEL, Server
from tests.support import ROOT, files_in

# These tests share one install, so they stay in one process.
pytestmark = pytest.mark.xdist_group("wheel")


class Newcomer:
    def __init__(self, base):
        self.installed, self.home = base / "installed", base / "home"
        self.home.mkdir()
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", base, ROOT]
        subprocess.run(build, check=True, capture_output=True)
        install = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--no-deps",
            "--no-index",
            "--no-compile",
            "--target",
        ]
        subprocess.run(
            [*install, self.installed, *base.glob("*.whl")], check=True, capture_output=True
        )
        self.environment = os.environ | {
            "PYTHONPATH": str(self.installed),
            "PYTHONPYCACHEPREFIX": str(base / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
            "PATH": os.pathsep.join([str(self.installed / "bin"), os.environ["PATH"]]),
        }

    def run(self, command):
        return subprocess.run(
            command, shell=True, cwd=self.home, env=self.environment, capture_output=True, text=True
        )


@pytest.fixture(scope="module")
def newcomer(tmp_path_factory):
    user = Newcomer(tmp_path_factory.mktemp("newcomer"))
    before = files_in(user.installed)
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    commands = re.findall(
        r"^harness .*", guide.partition("## Work on the harness")[0], re.MULTILINE
    )
    with Server() as server:
        user.environment |= {"MODEL": MODEL, "SERVER": server.url}
        for command in commands:
            done = user.run(command)
            assert done.returncode == 0, f"{command}\n{done.stderr}"
    assert files_in(user.installed) == before
    return user


@contextmanager
def edited(path, change):
    original = path.read_bytes()
    path.write_bytes(change(original.decode()).encode())
    assert path.read_bytes() != original
    try:
        yield
    finally:
        path.write_bytes(original)


def test_both_methods_stand_on_the_leaderboard(newcomer):
    page = (newcomer.home / "site/index.html").read_text(encoding="utf-8")
    assert all(
        text in page
        for text in ("my-method (submitted)", "my-llm-method (submitted)", MODEL, "got-cd")
    )


def test_the_wheel_replays_from_any_folder(newcomer):
    assert (
        str(newcomer.installed)
        in newcomer.run(f"{sys.executable} -c 'import harness; print(harness)'").stdout
    )
    done = newcomer.run("harness replay --check --benchmarks asia")
    assert done.returncode == 0, done.stderr


def better_f1(text):
    return re.sub(r'"f1":[\d.]+', '"f1":0.99', text, count=1)


@pytest.mark.parametrize(
    ("root", "pattern", "change", "message"),
    [
        ("home", "submissions/my-llm-method/records/*/asia/*/*.json", better_f1, "metrics.f1"),
        (
            "home",
            "submissions/my-llm-method/method.py",
            lambda text: text + "# more\n",
            "has changed",
        ),
        (
            "home",
            "submissions/my-llm-method/cassettes/*/asia/*.json",
            lambda text: text.replace("effect", "result"),
            "was changed",
        ),
        (
            "installed",
            "**/references/asia/benchmark.toml",
            lambda text: text.replace('"bronc", ', '"lung", "either", '),
            "benchmark asia differs",
        ),
        (
            "installed",
            "**/references/alzheimers/edges.csv",
            lambda text: text.rstrip().rpartition("\n")[0],
            "benchmark alzheimers differs",
        ),
        (
            "installed",
            "**/references/asia/data.csv",
            lambda text: text.replace("\n0,", "\n1,", 1),
            "data.csv",
        ),
    ],
)
def test_verify_catches_tampering(newcomer, root, pattern, change, message):
    with edited(min(getattr(newcomer, root).glob(pattern)), change):
        done = newcomer.run("harness verify my-llm-method --json")
    assert done.returncode == 1, done.stderr
    assert message in " ".join(json.loads(done.stdout)["faults"])


def test_verify_catches_an_edited_leaderboard_and_a_planted_record(newcomer):
    with edited(
        next(newcomer.installed.glob("**/results/leaderboard.md")),
        lambda text: text.replace("0.", "1.", 1),
    ):
        assert (
            "leaderboard.md is not what" in newcomer.run("harness verify --suite anonymous").stderr
        )
    records = newcomer.home / "submissions/my-llm-method/records"
    shutil.copytree(records / "leaderboard", records / "paper")
    done = newcomer.run("harness verify my-llm-method")
    shutil.rmtree(records / "paper")
    assert "is no cell of the suite paper" in done.stderr
