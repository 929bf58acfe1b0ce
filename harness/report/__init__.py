"""Records → tables, leaderboard, pages. It never runs a method."""

from harness.report.site import write_site
from harness.report.stored_tables import (
    check_run,
    leaderboard_markdown,
    printed_rankings,
    printed_tables,
    stale_tables,
    tables_by_model,
    write_tables,
)

__all__ = [
    "check_run",
    "leaderboard_markdown",
    "printed_rankings",
    "printed_tables",
    "stale_tables",
    "tables_by_model",
    "write_site",
    "write_tables",
]
