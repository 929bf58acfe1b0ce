"""An audit's figures in words, over all the DAGs that its graph allows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from harness.audit.paper import outcomes_of
from harness.audit.result import DagFigures, PaperAudit
from harness.report.table import shown

NO_PATH = "no path"
RESCORE = "outdated: run harness rescore"
EFFECTS = ("total_effect", "path_mass", "te", "nde", "nie")


def dags_with(audit: PaperAudit, fact: Callable[[DagFigures], object]) -> tuple[int, int]:
    """How many of the DAGs bear out `fact`, and how many there are."""
    outcomes = outcomes_of(audit)
    return sum(o["dags"] for o in outcomes if fact(o)), sum(o["dags"] for o in outcomes)


def in_how_many(audit: PaperAudit, fact: Callable[[DagFigures], object]) -> str:
    some, every = dags_with(audit, fact)
    if every == 1:
        return shown(bool(some))
    return "in all" if some == every else f"in some ({some} of {every})" if some else "in none"


def values_of(audit: PaperAudit, quantity: str) -> list[Any]:
    return [dict(each)[quantity] for each in outcomes_of(audit)]


def figure(audit: PaperAudit, quantity: str) -> str:
    """One value, or the range. A zero from a missing path is never shown alone."""
    if quantity == "path_recovered":
        named = audit["path_recovered"] is not None
        return in_how_many(audit, lambda each: each["path_recovered"]) if named else shown(None)
    if quantity in EFFECTS and not audit["path_count"]:
        return NO_PATH
    values = [value for value in values_of(audit, quantity) if value is not None]
    low, high = shown(min(values, default=None)), shown(max(values, default=None))
    return low if low == high else f"{low} to {high}"


def has_path(audit: PaperAudit) -> str:
    return in_how_many(audit, lambda each: each["path_count"])


def dag_count(audit: PaperAudit) -> str:
    if "allowed" not in audit:
        return "1"
    allowed = audit["allowed"]
    marks = {
        "drawn": allowed["sampled"],
        "cycles cut": allowed["cycles_cut"],
        "new colliders": allowed["new_colliders"],
    }
    said = ", ".join(mark for mark, applies in marks.items() if applies)
    return shown(allowed["dags"]) + f" ({said})" * bool(said)
