"""The flags that state prior knowledge, for the commands that read a user's table."""

from dataclasses import dataclass
from typing import Annotated

from harness.cli.options import text


@dataclass(frozen=True)
class KnowledgeFlags:
    """Each field is the keyword of `read_knowledge` that has its name."""

    tiers: Annotated[
        str | None, text("'A,B < C < Y'", "Columns in causal order; `*` is all the others.")
    ] = None
    forbid: Annotated[
        list[str] | None, text("'A->B,...'", "Edges that cannot exist; `*` matches any text.")
    ] = None
    require: Annotated[list[str] | None, text("'A->B,...'", "Edges that must exist.")] = None
