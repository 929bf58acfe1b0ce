"""Take docs/images/leaderboard.png from the project's results. It needs playwright and Chromium."""

import shutil
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from harness.records import find_submissions, load_results
from harness.report import write_site
from harness.storage.locations import shipped

ROWS_SHOWN = 10


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        front = write_site(load_results(submissions=find_submissions()), folder)
        program = shutil.which("chromium") or shutil.which("google-chrome")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto(front.as_uri())
        last = page.locator("#ranked tr").all()[:ROWS_SHOWN][-1].bounding_box()
        assert last is not None
        page.set_viewport_size({"width": 1280, "height": round(last["y"] + last["height"])})
        page.screenshot(path=shipped("docs") / "images" / "leaderboard.png")


if __name__ == "__main__":
    main()
