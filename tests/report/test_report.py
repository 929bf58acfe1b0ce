import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from harness import Graph, runs
from harness.audit import audit, audit_page
from harness.data import sample_linear
from harness.report import leaderboard_markdown, stale_tables, tables_by_model, write_site
from harness.report.boards import boards
from harness.report.leaderboard import board_tables
from harness.report.statistics import margin, told_apart
from harness.report.table import Table
from tests.support import ROOT

HOSTILE = "<img src=x onerror=document.title=1>"


@pytest.fixture
def results():
    return runs.load_results()


def test_the_committed_tables_match_the_committed_records():
    assert stale_tables(ROOT / "results") == []


def test_a_zero_from_a_missing_path_is_never_a_bare_zero(results):
    tables = {table.name: table for table in tables_by_model(results)[runs.SHIPPED_MODEL]}
    rows = [
        dict(zip(tables["table-5"].headers, row, strict=True)) for row in tables["table-5"].rows
    ]
    empty = [row for row in rows if row["Paths"] == "0"]
    assert {
        row[key] for row in empty for key in ("Total effect", "Path mass", "TE", "NDE", "NIE")
    } == {"no path"}
    assert not any("were not run" in row[2] for row in tables["reported"].rows)


def test_methods_are_compared_on_the_repeats_that_they_share(results):
    shared = {board.title.partition(":")[0]: len(board.repeats) for board in boards(results)}
    assert shared == {"Data only": 20, f"With {runs.SHIPPED_MODEL}": 3}


def test_a_failed_cell_stays_in_its_methods_average(results):
    def ges_row():
        return next(row for row in board_tables(next(boards(results)))[1].rows if row[0] == "ges")

    before = ges_row()
    for record in results.records:
        if (record["method"], record["benchmark"]) == ("ges", "sweden-traffic"):
            record.update(status="failed", metrics=record["metrics"] | {"f1": 0.0})
    assert (ges_row()[1] < before[1], ges_row()[-1]) == (True, "20")


def test_a_simulated_expert_is_never_ranked(results):
    for record in results.records:
        record["model"] = record["model"] and "simulated-expert"
    assert "got-cd" not in leaderboard_markdown(results)


def test_intervals_and_ties_are_students():
    assert margin([1, 2, 3]) == pytest.approx(4.302653 / 3**0.5)
    assert told_apart([0.1, 0.5, 0.9], [0.11, 0.511, 0.91])
    assert not told_apart([0.1, 0.5, 0.9], [0.3, 0.2, 0.8])
    assert not told_apart([1], [0])


def test_names_stay_text_in_each_table_format():
    table = Table("t", "T", ["h"], [[r"=a|b_\input{x} <i> [x](y)"]])
    assert r"| =a\|b\_\\input{x} \<i\> [x]\(y) |" in table.markdown()
    assert r"\_\textbackslash{}input\{x\}" in table.latex()
    assert "\n'=a" in table.csv()


@pytest.fixture
def page():
    """A page that fails its test on a script error or a request to the network."""
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        if not (
            program or Path(playwright.chromium.executable_path).exists() or os.environ.get("CI")
        ):
            pytest.skip("No Chromium: install it, or run `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=program)
        opened, faults = browser.new_context(offline=True).new_page(), []
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("requestfailed", lambda request: faults.append(request.url))
        yield opened
        browser.close()
    assert faults == []


def fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.browser
def test_the_site_sorts_links_and_fits_a_phone(page, results):
    results.records = [
        r for r in results.records if r["benchmark"] == "alzheimers" and r["repeat"] < 2
    ]
    results.cards["alzheimers"]["title"] += HOSTILE
    page.goto(write_site(results, "site").resolve().as_uri())
    table = page.locator("table").first
    table.get_by_role("button", name="Fidelity", exact=True).click()
    values = [float(text.split()[0]) for text in table.locator("td:nth-child(6)").all_inner_texts()]
    assert values == sorted(values) != sorted(values, reverse=True)
    assert page.locator("figure svg").count() == 4
    for name in (
        "Leaderboard",
        "Tables",
        "As reported",
        "Graphs and traces",
        f"got-cd ({runs.SHIPPED_MODEL})",
    ):
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_load_state()
        assert fits_a_phone(page)
        assert page.locator("img").count() == 0
    assert page.locator(".graph").first.locator(".node.marked").count() == 3
    assert "Aggregate" in page.locator("pre").first.inner_text()


@pytest.mark.browser
def test_the_audit_page_shows_names_as_text(page):
    graph = Graph(["S", HOSTILE, "Y"], [("S", HOSTILE), (HOSTILE, "Y")])
    report = audit(sample_linear(graph, dict.fromkeys(graph.edges, 1), 200), "S", "Y", graph=graph)
    Path("audit.html").write_text(audit_page(report), encoding="utf-8")
    page.goto(Path("audit.html").resolve().as_uri())
    assert page.inner_text("#verdict") == "effect-found"
    assert (page.locator("img").count(), page.locator(".edge.marked").count()) == (0, 2)
    assert HOSTILE in page.inner_text(".chart")
    assert fits_a_phone(page)
