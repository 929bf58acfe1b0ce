"""`ModelStore`: a model's cassettes, and the way to add to them."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from harness.chat.call import Call
from harness.chat.identity import Identity
from harness.editions import NEWEST
from harness.errors import InputError
from harness.llm.interaction import Interaction
from harness.llm.live.budget import Budget
from harness.llm.live.prices import find_price
from harness.llm.live.shutdowns import shutdown_notice
from harness.llm.live.termination import interrupted_by_termination
from harness.llm.provider import Provider
from harness.llm.recording.benchmark_cassettes import BenchmarkCassettes
from harness.llm.recording.cassette_paths import benchmark_folders, model_folder
from harness.llm.recording.cassette_source import CassetteSource
from harness.llm.recording.choosing_settings import (
    choose_settings,
    folders_of_one_edition,
    recorded_edition,
)
from harness.llm.recording.manifest import (
    Manifest,
    mixture_warnings,
    read_manifest,
    server_settings,
)
from harness.llm.recording.model_names import base_name, name_under, named_edition, other_names
from harness.llm.recording.recorder import Recorder
from harness.llm.recording.reply_cautions import flaw_cautions
from harness.llm.settings import LiveSettings
from harness.storage.locations import shipped


class ModelStore:
    """The cassettes of `model` in the folder `cassettes`, and in any that it may `also_read`.

    Of the folders in `banks`, only the model's bank is read.

    With `live`, replies that are missing are bought and stored. Without, it only replays: it
    writes nothing, and never loads the HTTP client. With `planned`, it looks replies up as a
    recording with those settings would, for an estimate.

        with ModelStore("gpt-4o-mini", "cassettes") as store:
            with store.provider("my-study", "first-try") as provider:
                provider.ask("Does smoking cause cancer?", str)
    """

    def __init__(
        self,
        model: str,
        cassettes: str | Path,
        *,
        also_read: Sequence[Path] = (),
        banks: Sequence[Path] = (),
        live: LiveSettings | None = None,
        planned: LiveSettings | None = None,
    ) -> None:
        if not model.strip():
            raise InputError("The model has no name; give one with `model`.")
        self.model, self.live, self.planned = model, live, planned
        roots = [Path(cassettes), *also_read]
        own = [model_folder(root, model) for root in roots]
        self.folders, edition = folders_of_one_edition(own, named_edition(model))
        self._left_out = [folder for folder in own if folder not in self.folders]
        # A model's recordings share their settings and bank, and any replies of one edition.
        others = [model_folder(root, name) for root in roots for name in other_names(model)]
        self.folders += [each for each in others if recorded_edition(each) == (edition or NEWEST)]
        own_banks = [model_folder(root, model) for root in banks]
        others += [model_folder(root, name) for root in banks for name in other_names(model)]
        self.banks = own_banks + others
        self.manifest = _first_manifest(self.folders + own_banks)
        known = self.manifest or _first_manifest(others)
        edition = edition or (None if self.manifest else NEWEST)
        self.settings = choose_settings(model, known, edition, live or planned)
        self.edition = self.settings.edition
        self.price = find_price(
            self.settings.served_model, (live or planned or LiveSettings()).prices
        )
        self.budget = Budget(self.settings.served_model, live or LiveSettings())
        self._origins = self.manifest["recordings"] if self.manifest else []
        # A shipped model's name says where it came from, even in a new folder.
        known = known or read_manifest(model_folder(shipped("cassettes"), base_name(model)))
        self._servers = known["recordings"] if known else []
        self.recorder: Recorder | None = None
        if live:
            self.recorder = Recorder(
                own[0], self.settings, live, self.budget, self._origins, self._servers
            )
        self.flawed: dict[str, Interaction] = {}
        """The flawed replies that its providers used, by key."""
        self._benchmarks: dict[str, BenchmarkCassettes] = {}
        self._lock = threading.RLock()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self.recorder:
            self._cleanup.enter_context(
                interrupted_by_termination(self.recorder.dispatcher.stopping)
            )
        if self.live and self.live.notify:
            for notice in self.notices:
                self.live.notify(notice)
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            if self.recorder:
                self.recorder.close()

    def stop(self) -> None:
        """Send nothing more. Calls in flight still end, and are stored."""
        if self.recorder:
            self.recorder.dispatcher.stop()

    @property
    def server_settings(self) -> dict[str, str]:
        """The fields of `LiveSettings` that reach the server that was last recorded from."""
        return server_settings(self._servers)

    @property
    def server_flags(self) -> list[str]:
        """The same, as words of a command that a message suggests."""
        settings = self.server_settings.items()
        pairs = ([f"--{name.replace('_', '-')}", value] for name, value in settings)
        return [word for pair in pairs for word in pair]

    @property
    def notices(self) -> list[str]:
        """What to know before any money is spent."""
        notices = [shutdown_notice(self.settings.served_model)]
        if self.edition != NEWEST and not named_edition(self.model):
            notices.append(
                f"{self.model} goes on with edition {self.edition.number} of the prompts, as it "
                f"began. For the newest, name the model {name_under(self.model, NEWEST)}, which "
                "shares its settings and its bank."
            )
        earlier = sorted({origin["endpoint"] for origin in self._origins})
        endpoint = self.recorder and self.recorder.endpoint
        if endpoint and endpoint.is_named and earlier and endpoint.shown not in earlier:
            notices.append(
                f"Warning: {self.model} was recorded from {' and '.join(earlier)}, and any new "
                f"reply will come from another server, {endpoint.shown}; unless both serve the "
                "very same model, stop and give this one a name (see `served_model`)."
            )
        return [notice for notice in notices if notice]

    @property
    def warnings(self) -> list[str]:
        """What to know about the replies, once a run has ended."""
        untold = self.notices if self.live and not self.live.notify else []
        left_out = [
            f"{folder} is not read, as it holds another edition of the prompts than the "
            f"recording in use, which has edition {self.edition.number}; name it with "
            "`cassettes`."
            for folder in self._left_out
        ]
        mixtures = mixture_warnings(read_manifest(self.folders[0]) or self.manifest)
        return untold + left_out + mixtures + flaw_cautions(self.flawed.values())

    def cassettes_of(self, benchmark: str) -> BenchmarkCassettes:
        with self._lock:
            if benchmark not in self._benchmarks:
                cassettes = BenchmarkCassettes(
                    benchmark_folders(self.folders, benchmark),
                    self.edition,
                    benchmark_folders(self.banks, benchmark),
                )
                if self.live:
                    self._cleanup.callback(cassettes.release)
                    cassettes.claim()
                self._benchmarks[benchmark] = cassettes
            return self._benchmarks[benchmark]

    @contextmanager
    def provider(
        self, benchmark: str, cell: str, repeat: int = 0, record_command: str = "harness record"
    ) -> Iterator[Provider]:
        """For the cassette `benchmark/cell`. A missing reply's error offers `record_command`."""
        with self.source(benchmark, cell, repeat, record_command) as source:
            yield Provider(source)

    @contextmanager
    def source(
        self, benchmark: str, cell: str, repeat: int = 0, record_command: str = "harness record"
    ) -> Iterator[CassetteSource]:
        source = CassetteSource(self, benchmark, cell, repeat, record_command)
        try:
            yield source
        finally:
            source.save()

    def identify(self, call: Call, repeat: int) -> Identity:
        """The call as a recording would first ask it."""
        return self.settings.first_to_buy(call, repeat)


def _first_manifest(folders: Sequence[Path]) -> Manifest | None:
    return next(filter(None, map(read_manifest, folders)), None)
