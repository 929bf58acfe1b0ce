import os
import sys

import pytest
from hypothesis import settings

from harness.cli import main
from tests.browsing import browser, page, window  # noqa: F401
from tests.doc_runner import reader  # noqa: F401
from tests.server import Server
from tests.support import Finished

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has an empty folder, and no key or address from the user's environment."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARNESS_DATA_DIR", str(tmp_path / ".data"))
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_", "OPENROUTER_")):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["harness", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Finished(ended.value.code or 0, *capsys.readouterr())

    return run
