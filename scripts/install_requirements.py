"""Install what the submissions declare, so that `harness verify` can run them.

Packages that are here already keep their versions, as every other row depends on them. A
submission whose packages cannot be installed is reported, and then fails verification alone.
"""

import os
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from harness.errors import InputError
from harness.records import find_submissions
from harness.submissions.changes import changes_since
from harness.submissions.requirements import read_requirements


def install(requirements: list[str]) -> bool:
    pins = {f"{each.name}=={each.version}" for each in distributions() if each.name}
    with tempfile.TemporaryDirectory() as folder:
        constraints = Path(folder, "constraints.txt")
        constraints.write_text("\n".join(sorted(pins)), encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint", str(constraints)]
        return subprocess.run([*pip, *requirements], check=False).returncode == 0


def main() -> None:
    changes = changes_since(os.environ.get("VERIFY_SINCE"))
    for folder in (each for each in find_submissions() if changes.touch_submission(each.name)):
        try:
            requirements = read_requirements(folder)
        except InputError as error:
            print(error, file=sys.stderr)
            continue
        if requirements and not install(requirements):
            print(f"The packages of {folder.name} could not be installed.", file=sys.stderr)


if __name__ == "__main__":
    main()
