"""How long `harness list` takes, and a first `boss`, which has to compile its loops.

    python scripts/benchmark_startup.py [CHECKOUT ...]

Name other checkouts to time them in turn with this one. Each figure is the least of some tries.
"""

import compileall
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import seconds
from tabulate import tabulate

HERE = Path(__file__).resolve().parents[1]
TABLE = HERE / "references/alzheimers/data.csv"
# Words of the command, and tries.
COMMANDS = {
    "list": (["list"], 7),
    "first boss": (["discover", str(TABLE), "--method", "boss"], 3),
}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cold_run(checkout: Path, words: list[str]) -> tuple[float, float]:
    """Seconds by the clock and of the processor, with nothing in numba's cache."""
    with TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "harness", *words]
        env = os.environ | {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": empty}
        before = processor_seconds()
        clock = seconds(
            lambda: subprocess.run(command, cwd=empty, env=env, check=True, capture_output=True)
        )
        return clock, processor_seconds() - before


def main(*others: str) -> None:
    checkouts = [HERE, *(Path(each).resolve() for each in others)]
    for checkout in checkouts:
        if not (checkout / "harness").is_dir():
            raise SystemExit(__doc__)
        compileall.compile_dir(checkout / "harness", quiet=1)  # As pip does when it installs.
    rows = []
    for name, (words, tries) in COMMANDS.items():
        rounds = [[cold_run(checkout, words) for checkout in checkouts] for _ in range(tries)]
        for checkout, runs in zip(checkouts, zip(*rounds, strict=True), strict=True):
            rows.append([name, checkout.name, *map(min, zip(*runs, strict=True))])
    print(tabulate(rows, ["Command", "Checkout", "Seconds", "CPU (s)"], "github", floatfmt=".2f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
