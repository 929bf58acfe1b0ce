"""`ModelStore`: a model's cassettes, and the way to add to them."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from harness.errors import InputError
from harness.llm.interaction import Identity, Interaction, identify
from harness.llm.live.budget import Budget
from harness.llm.live.dispatch import Dispatcher
from harness.llm.live.endpoint import resolve_endpoint
from harness.llm.provider import Call
from harness.llm.recording.cassette_paths import model_folder, safe_name
from harness.llm.recording.cassette_provider import CassetteProvider
from harness.llm.recording.manifest import (
    add_recording,
    choose_overrides,
    describe,
    mixture_warnings,
    read_manifest,
)
from harness.llm.recording.shelf import Shelf
from harness.llm.settings import LiveSettings

if TYPE_CHECKING:
    from harness.llm.live.client import Client


class ModelStore:
    """Without `live` it only replays: it writes nothing, and never loads the HTTP client."""

    def __init__(
        self,
        model: str,
        cassettes: str | Path,
        *,
        also_read: Sequence[Path] = (),
        live: LiveSettings | None = None,
    ) -> None:
        if not model.strip():
            raise InputError("The model has no name; give one with --model.")
        self.model, self.live = model, live
        self.folders = [model_folder(Path(root), model) for root in (cassettes, *also_read)]
        self.manifest = next(filter(None, map(read_manifest, self.folders)), None)
        self.overrides = choose_overrides(self.manifest, live)
        self.budget = Budget(model, live or LiveSettings())
        self._dispatcher = Dispatcher(live.concurrency if live else 0)
        self._shelves: dict[str, Shelf] = {}
        self._described: list[dict[str, Any]] = []
        self._lock = threading.RLock()
        self._cleanup = ExitStack()
        self._client = self._connect(live) if live else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        with self._cleanup:
            self._dispatcher.join()

    def stop(self) -> None:
        self._dispatcher.stop()

    @property
    def warnings(self) -> list[str]:
        return mixture_warnings(read_manifest(self.folders[0]) or self.manifest)

    def shelf(self, benchmark: str) -> Shelf:
        with self._lock:
            if benchmark not in self._shelves:
                shelf = Shelf([folder / safe_name(benchmark) for folder in self.folders])
                if self.live:
                    self._cleanup.callback(shelf.release)
                    shelf.claim()
                self._shelves[benchmark] = shelf
            return self._shelves[benchmark]

    @contextmanager
    def provider(
        self, benchmark: str, cell: str, repeat: int = 0, record_command: str = "harness record"
    ) -> Iterator[CassetteProvider]:
        provider = CassetteProvider(self, benchmark, cell, repeat, record_command)
        try:
            yield provider
        finally:
            provider.shelf.save(provider.file)

    def identify(self, call: Call, repeat: int) -> Identity:
        return identify(self.model, self.overrides, call, repeat)

    def request(
        self, shelf: Shelf, file: str, identity: Identity, rank: int
    ) -> Future[Interaction]:
        """Buy a reply, unless another cell is already waiting for the same one."""
        with shelf.lock:
            if identity.key not in shelf.requested:
                fetch = partial(self._fetch, shelf, file, identity)
                shelf.requested[identity.key] = self._dispatcher.submit(fetch, rank)
            return shelf.requested[identity.key]

    def _fetch(self, shelf: Shelf, file: str, identity: Identity) -> Interaction:
        client = self._client
        assert client is not None
        with self.budget.reserve(identity):
            interaction = client.fetch(identity, partial(self.budget.charge_lost_reply, identity))
            self.budget.charge(interaction)
        # The manifest comes first, as replay needs its overrides to find any stored reply.
        try:
            self._note_origin(interaction)
        finally:
            shelf.add(file, interaction, new=True)
        return interaction

    def _note_origin(self, interaction: Interaction) -> None:
        assert self.live is not None
        with self._lock:
            if (entry := describe(interaction)) not in self._described:
                add_recording(self.folders[0], self.model, self.overrides, entry, self.live.note)
                self._described.append(entry)

    def _connect(self, live: LiveSettings) -> Client:
        """What fetches and stores a reply is loaded now, before any thread or any spending."""
        endpoint = resolve_endpoint(live.base_url, live.api_key_env)
        import vcr  # noqa: F401

        from harness.llm.live.client import Client

        client = Client(endpoint, live, self._dispatcher.stopping)
        self._cleanup.callback(client.close)
        return client
