"""The folder of compiled code follows the sources that a loop can reach, and no others."""

import inspect

import pytest

from harness.learning import compiling
from harness.learning.continuous import notears


@pytest.mark.parametrize(
    ("edited", "recompiles"),
    [
        ("continuous.notears", True),
        ("continuous.tiles", True),
        ("compiling", True),
        ("continuous.dagma", False),
        ("scores", False),
    ],
)
def test_an_edit_recompiles_only_what_it_reaches(monkeypatch, edited, recompiles):
    def changed(module, read=inspect.getsource):
        return read(module) + "# edited" * (module.__name__ == f"harness.learning.{edited}")

    before = compiling._fingerprint(notears.__name__)
    monkeypatch.setattr(inspect, "getsource", changed)
    monkeypatch.setattr(compiling, "_fingerprint", compiling._fingerprint.__wrapped__)
    assert (compiling._fingerprint(notears.__name__) != before) == recompiles
