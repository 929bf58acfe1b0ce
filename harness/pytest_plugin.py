"""A pytest fixture that replays a model's recorded replies, and records them on a flag.

pytest loads this file in every project where the harness is installed, so it imports little.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from harness.llm import Provider


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("causal-harness")
    group.addoption(
        "--harness-record",
        action="store_true",
        help="Let `recorded_model` buy and store the replies that it lacks.",
    )
    group.addoption(
        "--harness-base-url",
        metavar="URL",
        help="The OpenAI-compatible server to record from; OpenAI's by default.",
    )
    parser.addini("harness_model", "The model of `recorded_model`, where no marker names one.")
    parser.addini(
        "harness_cassettes", "Its folder of cassettes; `cassettes` beside the test by default."
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "harness_model(name, **settings): the model of `recorded_model`, with any of the fields "
        "of harness.llm.LiveSettings.",
    )


@pytest.fixture
def recorded_model(request: pytest.FixtureRequest) -> Iterator[Provider]:
    """A `Provider` that replays this test's cassette, and sends nothing without --harness-record.

    Its marker names the model, and takes any of the fields of `LiveSettings`:

        @pytest.mark.harness_model("gpt-4o-mini", temperature=0, max_cost=0.05)
        def test_smoking(recorded_model):
            assert "yes" in recorded_model.ask("Does smoking cause cancer?", str.lower)
    """
    from harness.errors import HarnessError
    from harness.llm import LiveSettings, ModelStore

    config, test = request.config, request.node
    marker = test.get_closest_marker("harness_model")
    settings = dict(marker.kwargs) if marker else {}
    model = settings.pop("name", None) or config.getini("harness_model")
    if marker and marker.args:
        model = marker.args[0]
    if not model:
        pytest.fail(
            '`recorded_model` needs a model; mark the test @pytest.mark.harness_model("NAME"), '
            "or set harness_model in pytest's configuration.",
            pytrace=False,
        )
    if base_url := config.getoption("harness_base_url"):
        settings["base_url"] = base_url
    chosen = config.getini("harness_cassettes")
    folder = config.rootpath / chosen if chosen else request.path.parent / "cassettes"
    # Test files of one name may share a chosen folder, so there the whole path names each.
    file, _, name = test.nodeid.partition("::")
    cassettes = file.removesuffix(".py").replace("/", ".") if chosen else request.path.stem
    try:
        live = LiveSettings(**settings)
        if config.getoption("harness_record"):
            store = ModelStore(model, folder, live=live)
        else:
            store = ModelStore(model, folder, planned=live)
    except HarnessError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    words = ["pytest", "--harness-record", f"{os.path.relpath(request.path)}::{name}"]
    if store.server_flags[:1] == ["--base-url"] and not (marker and "base_url" in marker.kwargs):
        words.append(f"--harness-base-url={store.server_flags[1]}")
    command = shlex.join(words)
    with (
        store,
        store.provider(cassettes, name.replace("::", "."), record_command=command) as provider,
    ):
        yield provider
    for warning in store.warnings:
        test.warn(UserWarning(warning))
