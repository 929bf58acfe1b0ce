"""The ceiling: the best that a method could do from observed data alone."""

from pathlib import Path

from harness.errors import CellFailed
from harness.graph import Graph
from harness.methods.loading import CEILING_NAME
from harness.methods.registry import Declaration, Method


def _never_called(*_: object) -> Graph:
    """The true graph, undirected wherever observed data cannot tell the direction."""
    raise CellFailed(f"{CEILING_NAME} is read off a reference graph, so only a suite can run it.")


# No `Problem` holds the reference, so the runner fills in this method's answer itself.
CEILING = Method(
    _never_called,
    Declaration(CEILING_NAME, uses_model=False, uses_data=False, floor=False, version=1),
    "built-in",
    Path(__file__),
    reloadable=True,
)
