"""An offline-first evaluation harness for causal discovery and the fairness audits built on it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.graph import Graph
    from harness.llm.provider import Provider
    from harness.methods.registry import method

__version__ = "0.3.0"
__all__ = ["Graph", "Problem", "Provider", "method"]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Graph": "graph",
    "Problem": "data.problem",
    "Provider": "llm.provider",
    "method": "methods.registry",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
