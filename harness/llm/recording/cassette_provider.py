"""The provider that a cell gets: it plays stored replies, and buys the rest if it may."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from harness.llm.interaction import Identity, Interaction
from harness.llm.provider import Call, Provider, Reply
from harness.llm.recording.cassette_paths import safe_name
from harness.llm.recording.misses import not_recorded

if TYPE_CHECKING:
    from harness.llm.recording.store import ModelStore


class CassetteProvider(Provider):
    def __init__(
        self, store: ModelStore, benchmark: str, cell: str, repeat: int, record_command: str
    ) -> None:
        super().__init__(store.model)
        self.shelf, self.file = store.shelf(benchmark), f"{safe_name(cell)}.json"
        self.used: dict[str, Interaction] = {}
        """By key, in the order asked."""
        self.stand_in: Callable[[Identity], Reply] | None = None
        """Answers what is not recorded, for an estimate. Its replies are never stored."""
        self._store, self._repeat = store, repeat
        self._label, self._record_command = f"{benchmark}/{cell}", record_command

    def complete(self, call: Call) -> Reply:
        return self.complete_all([call])[0]

    def complete_all(self, calls: Sequence[Call]) -> list[Reply]:
        # Short batches go first: each is a link in a chain that cannot be run in parallel.
        outcomes = [self._look_up(call, rank=len(calls)) for call in calls]
        found = [each.result() if isinstance(each, Future) else each for each in outcomes]
        for interaction in found:
            if isinstance(interaction, Interaction):
                self.used[interaction.identity.key] = interaction
                if self._store.live:
                    self.shelf.add(self.file, interaction, new=False)
        return [each.reply() if isinstance(each, Interaction) else each for each in found]

    @property
    def overrides(self) -> Mapping[str, Any]:
        return self._store.overrides

    def holds(self, answers: Mapping[str, str]) -> bool:
        """Whether these keys still have replies with these checksums."""
        found = {key: self.shelf.find(self.file, key) for key in answers}
        return all(each and each.answer_sha256 == answers[key] for key, each in found.items())

    def provenance(self) -> dict[str, Any]:
        """What a record's stamp says about the replies behind it."""
        used = [self.used[key] for key in sorted(self.used)]
        content = "".join(f"{each.identity.key}{each.answer_sha256}" for each in used)
        return {
            "snapshots": sorted({each.snapshot for each in used if each.snapshot}),
            "temperatures": sorted({each.sampling.get("temperature") for each in used}, key=str),
            "replies_sha256": hashlib.sha256(content.encode()).hexdigest(),
        }

    def cautions(self) -> list[str]:
        cautions = []
        if len(snapshots := self.provenance()["snapshots"]) > 1:
            cautions.append(f"The replies come from several snapshots: {', '.join(snapshots)}.")
        used = self.used.values()
        if any(each.identity.temperature != each.sampling.get("temperature") for each in used):
            cautions.append("The server refused the temperature, so its own default was used.")
        return cautions

    def _look_up(self, call: Call, rank: int) -> Interaction | Future[Interaction] | Reply:
        identity = self._store.identify(call, self._repeat)
        if stored := self.shelf.find(self.file, identity.key):
            return stored
        if self._store.live:
            return self._store.request(self.shelf, self.file, identity, rank)
        if self.stand_in:
            return self.stand_in(identity)
        recorded = [each.identity for each in self.shelf.everything().values()]
        raise not_recorded(self._label, identity, recorded, self._record_command)
