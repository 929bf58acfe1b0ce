"""Fixtures that open pages in Chromium."""

import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        bundled = Path(playwright.chromium.executable_path).exists()
        if not (program or bundled or os.environ.get("CI")):
            pytest.skip("No Chromium: install it, or run `playwright install chromium`.")
        launched = playwright.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture(scope="module", params=[1280, 375], ids=["desktop", "phone"])
def window(browser, request):
    with browser.new_context(offline=True, viewport={"width": request.param, "height": 800}) as own:
        yield own.new_page()


@pytest.fixture
def page(window):
    """A page that fails its test on a script error, a missing file or a request to the network."""
    faults = []
    listeners = {"pageerror": lambda error: faults.append(error)}
    listeners["requestfailed"] = lambda request: faults.extend(
        [request.url] * (request.failure != "net::ERR_ABORTED")  # A download, or a page left.
    )
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert faults == []
