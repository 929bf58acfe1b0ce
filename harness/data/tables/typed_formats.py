"""Formats that store their columns' names and types: Parquet and Stata."""

from __future__ import annotations

import re
import struct
import warnings
from typing import BinaryIO

import pandas as pd

from harness.data.tables.limits import check_size
from harness.errors import InputError

PARQUET = b"PAR1"
# Before Stata 13, a file opened with its version, its byte order, and then 1 and 0.
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00")
_CHUNK_CELLS = 5_000_000


def read_parquet(stream: BinaryIO, source: str) -> pd.DataFrame:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(stream)
        check_size(file.metadata.num_rows, len(file.schema_arrow), source)
        frame = file.read().to_pandas()
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError, OSError, ValueError):
        raise InputError(f"{source} is not a readable Parquet file; export it again.") from None
    # pandas stores its index apart from the columns. One that has a name is a column.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def read_stata(stream: BinaryIO, source: str) -> pd.DataFrame:
    """A value that has a label is read as that label."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UnicodeWarning)
            with pd.read_stata(stream, iterator=True, convert_categoricals=False) as reader:
                width, rows = len(reader.variable_labels()), 0
                check_size(0, width, source)
                while rows % (size := _CHUNK_CELLS // width) == 0 and (more := _rows(reader, size)):
                    check_size(rows := rows + more, width, source)
            stream.seek(0)
            frame = pd.read_stata(stream)
    except (ValueError, LookupError, ArithmeticError, OSError, struct.error):
        raise InputError(
            f"{source} is not a readable Stata file, or gives two values one label; export it as "
            "CSV."
        ) from None
    # Stata also labels single values of a quantity, such as 99 for a refusal.
    return frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))


def _rows(reader: pd.io.stata.StataReader, size: int) -> int:
    try:
        return len(reader.read(size))
    except StopIteration:
        return 0
