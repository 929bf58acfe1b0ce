"""How soon input past each limit in docs/files.md is refused, in a process with little memory.

    python scripts/benchmark_limits.py [CASE ...]

The inputs are written to a temporary folder one at a time; the largest takes 1.2 GB. Linux only.
"""

import bz2
import gzip
import lzma
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

MEMORY_CAP = 1_000 * 2**20
Writer = Callable[[Path], object]
_READ = """
import sys
from harness import data, errors
try:
    getattr(data, sys.argv[1])(sys.argv[2])
except errors.InputError as error:
    print(str(error).replace(sys.argv[2], "FILE").partition(";")[0])
    sys.exit(2)
"""


def repeated(
    head: bytes, block: bytes, times: int, pack: Callable[[bytes], bytes] = bytes
) -> Writer:
    """Each of these compressed formats allows streams to follow one another."""

    def write(path: Path) -> None:
        packed = pack(block)
        with path.open("wb") as stream:
            stream.writelines([pack(head), *[packed] * times])

    return write


def zipped(name: str, head: bytes, block: bytes = b"", times: int = 0) -> Writer:
    def write(path: Path) -> None:
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open(name, "w") as stream,
        ):
            for part in [head, *[block] * times]:
                stream.write(part)

    return write


def with_pandas(method: str, rows: int, columns: int) -> Writer:
    # In a process of its own, so that this one stays small when it forks.
    frame = f"pandas.DataFrame(numpy.zeros(({rows}, {columns}), 'int8')).add_prefix('c')"
    code = f"import numpy, pandas, sys; {frame}.{method}"
    return lambda path: subprocess.run([sys.executable, "-c", code, path], check=True)


def header(columns: int) -> bytes:
    return b",".join(b"c%d" % index for index in range(columns)) + b"\n"


ROWS, WIDE_ROWS = b"1,2\n" * 250_000, (b"1," * 999 + b"2\n") * 500
ODS = (
    b'<d xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><t:table><t:table-row '
    b't:number-rows-repeated="1000000"><t:table-cell t:number-columns-repeated="900" value="1"/>'
    b"</t:table-row></t:table></d>"
)
TABLES: dict[str, Writer] = {
    "rows": repeated(header(2) + b"1,2\n", ROWS, 20),
    "columns": repeated(header(1_001), b"1," * 1_000 + b"2\n", 1_000),
    "cells": repeated(header(1_000), WIDE_ROWS, 1_201),
    "line": repeated(header(2) + ROWS, b"x" * 10**6, 100),
    "rows, gzip": repeated(header(2), ROWS, 21, gzip.compress),
    "gzip": repeated(header(2), ROWS, 20_000, gzip.compress),
    "bzip2": repeated(header(2), ROWS, 20_000, bz2.compress),
    "xz": repeated(header(2), ROWS, 20_000, lzma.compress),
    "zip": zipped("data.csv", header(2), ROWS, 1_050),
    "xlsx": zipped("[Content_Types].xml", b"", ROWS, 1_050),
    "columns, xlsx": with_pandas("to_excel(open(sys.argv[1], 'wb'), engine='openpyxl')", 3, 1_001),
    "ods": zipped("content.xml", ODS),
    "rows, Parquet": with_pandas("to_parquet(sys.argv[1])", 5_000_001, 2),
    "rows, Stata": with_pandas("to_stata(sys.argv[1])", 5_000_001, 2),
}
GRAPHS: dict[str, Writer] = {
    "graph": repeated(b"cause,effect\n", ROWS, 53),
    "graph, gzip": repeated(b"cause,effect\n", ROWS, 20_000, gzip.compress),
}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    failed = False
    for name in sys.argv[1:] or [*TABLES, *GRAPHS]:
        with tempfile.TemporaryDirectory() as folder:
            (TABLES | GRAPHS)[name](path := Path(folder, "input"))
            command = [
                sys.executable,
                "-c",
                _READ,
                "read_graph" if name in GRAPHS else "load_table",
            ]
            start = processor_seconds()
            done = subprocess.run(
                [*command, path], capture_output=True, text=True, preexec_fn=cap_memory
            )
        refused = done.returncode == 2 and "memory" not in done.stdout
        failed |= not refused
        outcome = done.stdout.strip() if refused else f"NOT REFUSED {done.stdout}{done.stderr}"
        print(f"{name:<14}{processor_seconds() - start:5.1f} s  {outcome}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
