"""Ask through a store: live if there is a server, and else from its cassettes."""

import json
from contextlib import contextmanager
from pathlib import Path

from harness.llm import Call, LiveSettings, ModelStore
from tests.server import MODEL

CASSETTE = Path("cassettes", MODEL, "b", "cell.json")
MANIFEST = Path("cassettes", MODEL, "model.json")


@contextmanager
def opened(
    server, *, model=MODEL, root="cassettes", also_read=(), cell="cell", repeat=0, **settings
):
    live = server and LiveSettings(**{"base_url": server.url, "first_backoff": 0.001} | settings)
    with (
        ModelStore(model, root, also_read=also_read, live=live) as store,
        store.provider("b", cell, repeat) as provider,
    ):
        yield provider


def ask(server, *calls, **settings):
    with opened(server, **settings) as provider:
        return provider.complete_all(calls or [Call("hello")])


def start_in_first_edition(root="cassettes", **overrides):
    """A manifest as the first release wrote it."""
    path = Path(root, MODEL, "model.json")
    path.parent.mkdir(parents=True)
    manifest = {"format": 1, "model": MODEL, "overrides": overrides, "recordings": []}
    path.write_text(json.dumps(manifest))
