"""The model behind `harness discover` and `harness audit`."""

from __future__ import annotations

import shlex
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.cli.flags.model_flags import ModelFlags
    from harness.llm import ModelStore, Provider
    from harness.methods.loading import MethodSpec


def model_for_table(
    method: MethodSpec | None,
    flags: ModelFlags,
    data: Path,
    *,
    cassettes: Path | None,
    seed: int,
    offline: bool,
) -> AbstractContextManager[Provider | None]:
    """Gives None if the method asks no model, or if none is named."""
    from harness.methods.calling.describing import describe_method

    if not (method and flags.name and (found := describe_method(method)).uses_model):
        return nullcontext()
    from harness.llm import ModelStore
    from harness.runs.discovery import table_provider
    from harness.storage.locations import CASSETTES

    if offline:
        # Refuses settings other than the recording's, which a replay would silently ignore.
        ModelStore(flags.name, cassettes or CASSETTES, planned=flags.live())
    live = None if offline else flags.live()
    return table_provider(flags.name, live, cassettes, data.stem, found.name, seed, _again)


def _again(store: ModelStore) -> str:
    server = shlex.join(store.server_flags)
    return "the same command without --offline" + (server and f", with {server}")
