"""Read what models really write. Each reader returns None for a reply that it cannot read."""

from collections.abc import Sequence
from typing import Literal

from harness.methods.edition1 import names
from harness.methods.edition1.choices import read_choice
from harness.methods.edition1.edges import read_edges

__all__ = ["Role", "read_choice", "read_edges", "read_names"]
Role = Literal["effects", "causes", "roots"]


def read_names(
    text: str, variables: Sequence[str], subject: str | None = None, *, role: Role | None = None
) -> list[str] | None:
    return names.read_names(text, variables, subject)
