"""`ModelStore`: a model's cassettes, and the way to add to them."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from harness.errors import InputError
from harness.llm.identity import Identity
from harness.llm.interaction import Interaction
from harness.llm.live.budget import Budget
from harness.llm.live.dispatch import Dispatcher
from harness.llm.live.endpoint import resolve_endpoint
from harness.llm.live.prices import find_price
from harness.llm.provider import Call
from harness.llm.recording.cassette_paths import model_folder
from harness.llm.recording.cassette_provider import CassetteProvider
from harness.llm.recording.cautions import flaw_cautions
from harness.llm.recording.choosing import choose_terms, folders_of_one_edition
from harness.llm.recording.manifest import (
    Origin,
    describe,
    mixture_warnings,
    read_manifest,
    write_origins,
)
from harness.llm.recording.shelf import Shelf
from harness.llm.settings import LiveSettings
from harness.llm.terms import Overrides
from harness.storage.safe_names import safe_name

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
        planned: LiveSettings | None = None,
    ) -> None:
        if not model.strip():
            raise InputError("The model has no name; give one with --model.")
        self.model, self.live, self.planned = model, live, planned
        folders = [model_folder(Path(root), model) for root in (cassettes, *also_read)]
        self.folders, edition = folders_of_one_edition(folders)
        self.manifest = next(filter(None, map(read_manifest, self.folders)), None)
        self.terms = choose_terms(model, self.manifest, edition, live or planned)
        self.edition = self.terms.edition
        self.budget = Budget(self.terms.served_model, live or LiveSettings())
        self.price = find_price(self.terms.served_model, (live or planned or LiveSettings()).prices)
        self._dispatcher = Dispatcher(live.concurrency if live else 0)
        self._shelves: dict[str, Shelf] = {}
        self._described: list[Origin] = []
        self._flawed: dict[str, Interaction] = {}
        self._has_manifest = False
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
        mixtures = mixture_warnings(read_manifest(self.folders[0]) or self.manifest)
        return mixtures + flaw_cautions(self._flawed.values())

    @property
    def overrides(self) -> Overrides:
        return self.terms.overrides

    @overrides.setter
    def overrides(self, overrides: Overrides) -> None:
        self.terms = replace(self.terms, overrides=overrides)

    def shelf(self, benchmark: str) -> Shelf:
        with self._lock:
            if benchmark not in self._shelves:
                shelf = Shelf(
                    [folder / safe_name(benchmark) for folder in self.folders], self.edition
                )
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
            provider.save()

    def identify(self, call: Call, repeat: int) -> Identity:
        return self.terms.identities(call, repeat)[0]

    def note_use(self, shelf: Shelf, file: str, interaction: Interaction) -> None:
        """A recording copies a reply that a cell borrows, so that each cassette stands alone."""
        if interaction.flaw:
            self._flawed[interaction.identity.key] = interaction
        if self.live:
            self._start_manifest()
            shelf.add(file, interaction, new=False)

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
        interaction = replace(interaction, edition=self.edition)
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
                noted: Origin = {**entry, "note": self.live.note} if self.live.note else entry
                self._start_manifest()
                write_origins(self.folders[0], self.terms, [noted])
                self._described.append(entry)

    def _start_manifest(self) -> None:
        """A folder that borrows from another starts with that one's account of its replies."""
        with self._lock:
            if not self._has_manifest:
                inherited = self.manifest["recordings"] if self.manifest else []
                write_origins(self.folders[0], self.terms, inherited)
                self._has_manifest = True

    def _connect(self, live: LiveSettings) -> Client:
        """What fetches and stores a reply is loaded now, before any thread or any spending."""
        endpoint = resolve_endpoint(live.base_url, live.api_key_env)
        import vcr  # noqa: F401

        from harness.llm.live.client import Client

        client = Client(endpoint, live, self._dispatcher.stopping)
        self._cleanup.callback(client.close)
        return client
