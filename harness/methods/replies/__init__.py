"""Read what models really write. Each reader returns None for a reply that it cannot read."""

from harness.methods.replies.choices import read_choice
from harness.methods.replies.edges import read_edges
from harness.methods.replies.names import read_names

__all__ = ["read_choice", "read_edges", "read_names"]
