import shutil
from pathlib import Path

import pytest

from harness.errors import InputError
from harness.records import load_results
from harness.records.store import write_results
from harness.report import check_tables_folder, stale_tables, tables_by_model, write_tables
from harness.report.stored_tables import stored_results, table_files
from harness.report.table import TextTable
from tests.report.invented import audit, record, repeats, results_of
from tests.support import ROOT, files_in

RELEASE = ROOT / "tests/released/d016746"


def rows_of(results, name):
    [table] = [each for each in tables_by_model(results)[None] if each.name == name]
    return [dict(zip(table.headers, row, strict=True)) for row in table.rows]


def stored(folder, *groups):
    results = results_of(*groups)
    write_results(Path(folder), results.records, results.cards.values())
    return Path(folder)


def test_the_committed_tables_match_the_committed_records():
    folder = ROOT / "results"
    files = table_files(stored_results(folder))
    assert [name for name in files if (folder / name).read_text("utf-8") != files[name]] == []


def test_a_zero_from_a_missing_path_is_never_a_bare_zero():
    run = record("pc", "alzheimers", 0.3, suite="paper", variant="raw", audit=audit())
    row = rows_of(results_of([run]), "table-5")[-1]
    assert {row[key] for key in ("Total effect", "Path mass", "TE", "NDE", "NIE")} == {"no path"}


def test_three_repeats_are_summarised_as_three():
    runs = repeats("pc", [0.9, 0.3, 0.3], benchmarks=["asia"], suite="paper", variant="raw")
    [row] = rows_of(results_of(runs), "paper-other-samples")
    assert (int(row["Repeats"]), float(row["F1"].split()[0])) == (3, 0.5)


def test_names_stay_text_in_each_table_format():
    table = TextTable("t", "T", ["h"], [[r"=a|b_\input{x} <i> [x](y)"]])
    assert r"| =a\|b\_\\input{x} \<i\> [x]\(y) |" in table.markdown()
    assert r"\_\textbackslash{}input\{x\}" in table.latex()
    assert "\n'=a" in table.csv()


def test_the_submissions_beside_a_folder_are_ranked_whatever_it_is_called():
    shutil.copytree(RELEASE / "submissions", "submissions")
    for name in ("results", "other"):
        write_tables(stored(name, repeats("ges", [0.5])))
    assert files_in("results") == files_in("other")
    assert "wordy-walk (submitted)" in Path("other/leaderboard.md").read_text("utf-8")
    write_tables("other", submissions=[])
    assert "wordy-walk" not in Path("other/leaderboard.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["leaderboard.md", "tables/no-model/table-2.tex"])
def test_a_users_file_is_replaced_only_by_force(name):
    folder = stored(
        "out", repeats("ges", [0.5]), repeats("ges", [0.5], suite="paper", variant="raw")
    )
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("# My notes\n")
    before = files_in(folder)
    with pytest.raises(InputError, match="`force=True`"):
        write_tables(folder)
    assert files_in(folder) == before
    write_tables(folder, force=True)
    write_tables(folder)
    assert stale_tables(folder) == []


def test_a_users_leaderboard_is_noticed_before_a_run_that_would_write_one():
    Path("leaderboard.md").write_text("# My notes\n")
    check_tables_folder(".", suites=["paper"])
    with pytest.raises(InputError, match="`force=True`"):
        check_tables_folder(".", suites=["paper", "leaderboard"])


def test_an_edited_leaderboard_is_stale_even_with_the_format_file_deleted():
    folder = stored("out", repeats("ges", [0.5], metrics={"cpdag_shd": 3}))
    write_tables(folder)
    board = folder / "leaderboard.md"
    board.write_text(board.read_text("utf-8").replace("0.50", "0.90"), "utf-8")
    (folder / "tables/format").unlink()
    assert f"{board} is not what the records give." in stale_tables(folder)


def test_a_reworded_leaderboard_is_stale_only_in_the_shipped_results(monkeypatch):
    folder = stored("out", repeats("ges", [0.5], metrics={"cpdag_shd": 3}))
    write_tables(folder)
    board = folder / "leaderboard.md"
    board.write_text(board.read_text("utf-8").replace("A repeat is", "One repeat means"), "utf-8")
    assert stale_tables(folder) == []
    monkeypatch.setattr("harness.report.stored_tables.shipped", lambda name: folder)
    assert stale_tables(folder) == [f"{board} is not what the records give."]


def test_the_releases_tables_are_replaced_with_no_force():
    shutil.copytree(RELEASE / "results", "results")
    write_tables("results")
    assert set(table_files(load_results("results"))) <= set(files_in("results"))
    assert stale_tables("results") == []
