"""Submissions of several files, and broken ones."""

import json
from pathlib import Path

import pytest

from harness import runs, submissions
from harness.errors import CheckFailed, InputError
from harness.submissions.requirements import read_requirements, require_installed
from tests.support import write_method

HEAD = "from pathlib import Path\nfrom . import helper"
BODY = (
    "count = helper.COUNT + int(Path(__file__).with_name('more.txt').read_text())\n"
    "names = problem.variables\nreturn Graph(names, zip(names, names[1 : count + 1]))"
)


def write_folder(count):
    write_method("work/method.py", BODY, head=HEAD)
    Path("work/helper.py").write_text(f"COUNT = {count}")
    Path("work/more.txt").write_text("1")


def test_an_edited_helper_gives_a_new_score():
    def edges(count):
        write_folder(count)
        run = runs.run(runs.Selection(benchmarks="asia", methods="work"), out="out", jobs=1)
        return len(run.records[0]["edges"])

    assert [edges(1), edges(2)] == [2, 3]


def test_a_folder_is_copied_and_vouched_for_whole(asia_only):
    write_folder(1)
    Path("work/requirements.txt").write_text("numpy>=1  # for the sums\n")
    Path("work/.env").write_text("KEY=secret")
    folder = submissions.submit("work", jobs=1).folder
    info = json.loads((folder / "submission.json").read_text())
    assert list(info["files"]) == ["helper.py", "more.txt", "requirements.txt"]
    assert (info["requirements"], (folder / ".env").exists()) == (["numpy>=1"], False)
    (folder / "more.txt").write_text("5")
    assert submissions.verify(["mine"]) == [
        f"{folder / 'more.txt'} has changed; run `harness submit mine` again."
    ]


def test_a_copy_that_would_not_work_is_not_submitted(asia_only):
    Path("beside.txt").write_text("")
    with pytest.raises(CheckFailed, match=r"FileNotFoundError.*submit the folder"):
        submissions.submit(write_method("mine.py", "open('beside.txt').close()\nreturn Graph([])"))
    assert not Path("submissions").exists()


@pytest.mark.parametrize("line", ["-e .", "--index-url x", "a @ file:///a", "./a", "a.whl"])
def test_a_requirement_is_a_name_and_a_version(line):
    Path("requirements.txt").write_text(line)
    with pytest.raises(InputError, match="name on PyPI"):
        read_requirements(Path())


def test_a_declared_version_must_be_the_installed_one():
    Path("requirements.txt").write_text("absent; python_version < '3'\nnumpy<1")
    with pytest.raises(InputError, match="requires numpy<1, and 2"):
        require_installed(Path())


def test_a_broken_submission_stops_neither_the_list_nor_other_cells(cli):
    write_method("submissions/broken/method.py", "pass", "broken", head="import not_installed")
    listed = cli("list", "--json").json
    assert "not_installed" in listed["broken"][0]["summary"]
    assert "pc" in [each["name"] for each in listed["methods"]]
    done = cli("replay", "--benchmarks", "asia", "--methods", "broken,empty", "--json")
    assert (done.status, [each["method"] for each in done.json]) == (1, ["empty"])
    assert "not_installed" in done.err
