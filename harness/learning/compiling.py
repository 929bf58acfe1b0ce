"""Compile inner loops to machine code that gives the same bits on every processor.

NOTEARS and DAGMA amplify the last bit of a sum into different edges, and BLAS rounds differently
on each processor. So the compiled loops call no BLAS and allow no fast-math: every sum runs in
the order in which it is written.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# numba notices a change only in a function's own file, so the folder is named after all of them.
_SOURCES = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:16]


def compiled(function: Function) -> Function:
    """A loop that Python calls. Its code is kept in the user's cache, if that can be written."""
    config: Any = numba.config
    before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR = str(Path(before[0] or user_cache_path("causal-harness")) / _EDITION)
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"  # Never beside the package.
    try:
        return cast(Function, numba.njit(function, error_model="numpy", nogil=True, cache=True))
    except RuntimeError:
        return cast(Function, numba.njit(function, error_model="numpy", nogil=True))
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before


def helper(function: Function) -> Function:
    """A function that only compiled code calls, which makes it quicker to compile."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))
