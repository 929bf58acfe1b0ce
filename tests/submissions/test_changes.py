import subprocess
from pathlib import Path, PurePosixPath

import pytest

from harness import runs, submissions
from harness.errors import InputError
from harness.submissions.changes import Changes, changes_since

CELLS = {
    "pc": runs.Cell("asia", "raw", 100, "pc", None, 0),
    "model": runs.Cell("asia", "raw", 100, "got-cd[k=1]", "org/name", 0),
    "other": runs.Cell("sachs", "raw", 100, "got-cd", "org/name", 0),
}


@pytest.mark.parametrize(
    ("path", "touched"),
    [
        ("README.md", ""),
        ("results/leaderboard.md", ""),
        ("harness/report/site.py", ""),
        ("submissions/mine/prompt.md", "mine"),
        ("submissions/another/method.py", ""),
        ("results/records/paper/asia/no-model/pc.json", "pc"),
        ("results/records/paper/asia/org%2Fname/got-cd[k=1].json", "model"),
        ("cassettes/org%2Fname/asia/got-cd.raw.n100.r0.json", "model mine"),
        ("cassettes/org%2Fname/model.json", "model other mine"),
        ("references/sachs/edges.csv", "other mine"),
        ("references/asia/edges.csv", "pc model mine"),
        ("harness/metrics/structure.py", "pc model other mine"),
        ("pyproject.toml", "pc model other mine"),
    ],
)
def test_a_changed_file_touches_the_rows_that_depend_on_it(path, touched):
    changes = Changes()
    changes.add(PurePosixPath(path))
    found = [name for name, cell in CELLS.items() if changes.touch(cell)]
    assert found + ["mine"] * changes.touch_submission("mine") == touched.split()


def git(*arguments):
    author = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


def test_git_gives_edited_deleted_and_new_files():
    for name in ("edited", "deleted", "kept", "new"):
        Path("submissions", name).mkdir(parents=True)
        if name != "new":
            Path("submissions", name, "submission.json").write_text("{}")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    assert submissions.verify(since="HEAD") == []
    Path("submissions/edited/submission.json").write_text("[]")
    Path("submissions/deleted/submission.json").unlink()
    Path("submissions/new/méthode.py").write_text("")
    assert changes_since("HEAD").submissions == {"edited", "deleted", "new"}
    [fault] = submissions.verify(since="HEAD")
    assert "edited" in fault
    with pytest.raises(InputError, match="git cannot compare"):
        changes_since("no-such-revision")
