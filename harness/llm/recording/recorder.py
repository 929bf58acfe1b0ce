"""Buy replies from a live model, and put each on disk before it is used."""

from __future__ import annotations

import json
import re
import threading
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.chat.identity import Identity
from harness.chat.responses import Flaw, completion_in
from harness.errors import InputError
from harness.llm.interaction import Interaction
from harness.llm.live.budget import Budget
from harness.llm.live.dispatch import Dispatcher
from harness.llm.live.endpoint import resolve_endpoint
from harness.llm.recording.benchmark_cassettes import BenchmarkCassettes
from harness.llm.recording.manifest import Origin, describe, server_settings, write_origins
from harness.llm.recording.reply_cautions import flaw_cautions
from harness.llm.recording.settings import RecordingSettings
from harness.llm.settings import LiveSettings


class Recorder:
    def __init__(
        self,
        folder: Path,
        settings: RecordingSettings,
        live: LiveSettings,
        budget: Budget,
        inherited: list[Origin],
        servers: list[Origin],
    ) -> None:
        """`inherited` accounts for the replies that this folder may copy from another.

        `servers` is where a model of this name is known to have been recorded from.
        """
        self.endpoint = resolve_endpoint(live.base_url, live.api_key_env)
        if self.endpoint.scrub_reply(options := json.dumps(live.options)) != options:
            raise InputError(
                "A field of `options` holds the key, and would be stored; leave it out."
            )
        # What fetches and stores a reply is loaded now, before any thread or any spending.
        import vcr  # noqa: F401

        from harness.llm.live.client import Client

        self.dispatcher = Dispatcher(live.concurrency)
        self._client = Client(self.endpoint, live, self.dispatcher.stopping)
        self._folder, self._settings, self._live, self._budget = folder, settings, live, budget
        self._inherited, self._servers = inherited, servers
        self._written: list[list[Origin]] = []
        self._flaws_told: set[Flaw] = set()
        self._lock = threading.Lock()

    def close(self) -> None:
        """Wait for the calls in flight."""
        self.dispatcher.stop()
        try:
            self.dispatcher.join()
        finally:
            self._client.close()

    def request(
        self, cassettes: BenchmarkCassettes, file: str, identity: Identity, rank: int
    ) -> Future[Interaction]:
        """Buy a reply, unless another cell is already waiting for the same one."""
        known = {origin["endpoint"] for origin in self._servers}
        if known and not self.endpoint.is_named and self.endpoint.shown not in known:
            settings = server_settings(self._servers).items()
            raise InputError(
                f"{self._settings.name} was recorded from a server other than OpenAI's, and a "
                "reply is missing; say where to ask for it, as in "
                f"{' with '.join(f'`{name}={value!r}`' for name, value in settings)}."
            )
        with cassettes.lock:
            if identity.key not in cassettes.requested:
                fetch = partial(self._fetch, cassettes, file, identity)
                cassettes.requested[identity.key] = self.dispatcher.submit(fetch, rank)
            return cassettes.requested[identity.key]

    def copy(self, cassettes: BenchmarkCassettes, file: str, interaction: Interaction) -> None:
        """Put a borrowed reply in a cell's own cassette, so that each cassette stands alone."""
        self._write_manifest([])
        cassettes.add(file, interaction, new=False)

    def _fetch(self, cassettes: BenchmarkCassettes, file: str, identity: Identity) -> Interaction:
        with self._budget.reserve(identity):
            fetched = self._client.fetch(
                identity, partial(self._budget.charge_lost_reply, identity)
            )
            self._budget.charge(fetched)
        interaction, origin = replace(fetched, edition=self._settings.edition), describe(fetched)
        if identity.bank:
            interaction = replace(fetched, edition=None, body=_unindented(fetched.body))
        if version := self.endpoint.query.get("api-version"):
            origin["api_version"] = version
        if self._live.api_key_env:
            origin["api_key_env"] = self._live.api_key_env
        if self._live.note:
            origin["note"] = self._live.note
        # The manifest comes first, as replay needs its settings to find any stored reply.
        try:
            self._write_manifest([origin])
        finally:
            cassettes.add(file, interaction, new=True)
        self._tell_of_flaw(interaction)
        return interaction

    def _write_manifest(self, origins: list[Origin]) -> None:
        with self._lock:
            if origins not in self._written:
                write_origins(self._folder, self._settings, self._inherited + origins)
                self._written.append(origins)

    def _tell_of_flaw(self, interaction: Interaction) -> None:
        """At once, as every further reply may be wasted in the same way."""
        flaw, notify = interaction.flaw, self._live.notify
        if flaw is Flaw.NO_ROOM and interaction.identity.max_tokens < (self._settings.limit or 0):
            return  # It will be bought again under the recording's own limit.
        with self._lock:
            if notify and flaw and flaw not in self._flaws_told:
                self._flaws_told.add(flaw)
                notify(f"Warning: {flaw_cautions([interaction])[0]}")


def _unindented(body: str) -> str:
    """OpenAI's indentation doubles a bank's size. No JSON string holds a line break."""
    return re.sub(r"\n *", "", body) if completion_in(body) else body
