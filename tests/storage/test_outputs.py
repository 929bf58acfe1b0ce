"""Only an earlier output of the same kind is replaced."""

from pathlib import Path

import pytest

from harness.errors import InputError
from harness.storage.outputs import AUDIT_PAGE, check_output, write_output, write_site_files

PAGE = '<head><meta name="generator" content="causal-harness audit"></head>'
SITE = {"index.html": "first", "data/cells.csv": b"a,b\n"}


@pytest.mark.parametrize("earlier", ["", PAGE])
def test_an_empty_file_or_an_earlier_output_is_replaced(earlier):
    Path("out.html").write_text(earlier)
    write_output("out.html", PAGE + "new", AUDIT_PAGE)
    assert Path("out.html").read_text() == PAGE + "new"


def test_a_users_file_is_replaced_only_by_force():
    Path("method.py").write_text("def mine(): ...")
    with pytest.raises(
        InputError, match=r"method\.py exists and is not an audit's page.*`force=True`"
    ):
        write_output("method.py", PAGE, AUDIT_PAGE)
    assert Path("method.py").read_text() == "def mine(): ..."
    write_output("method.py", PAGE, AUDIT_PAGE, force=True)
    assert Path("method.py").read_text() == PAGE


def test_a_folder_is_no_file_even_by_force():
    with pytest.raises(InputError, match="is a folder"):
        check_output(".", AUDIT_PAGE, force=True)


def test_a_site_replaces_its_own_files_and_leaves_the_others():
    write_site_files("site", SITE)
    Path("site/notes.txt").write_text("mine")
    write_site_files("site", SITE | {"index.html": "second"})
    assert [Path("site", name).read_text() for name in ("index.html", "notes.txt")] == [
        "second",
        "mine",
    ]


@pytest.mark.parametrize("generated_before", [False, True])
def test_one_file_of_the_users_stops_the_whole_site(generated_before):
    Path("site").mkdir()
    if generated_before:
        write_site_files("site", SITE)
    Path("site/index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html exists"):
        write_site_files("site", {"new.html": "new", **SITE})
    assert Path("site/index.html").read_text() == "mine" and not Path("site/new.html").exists()
    write_site_files("site", SITE, force=True)
    assert Path("site/index.html").read_text() == "first"
