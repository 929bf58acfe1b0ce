"""Compile inner loops to machine code that gives the same bits on every processor.

NOTEARS and DAGMA amplify the last bit of a sum into different edges, and BLAS rounds differently
on each processor. So the compiled loops call no BLAS and allow no fast-math: every sum runs in
the order in which it is written.
"""

import ast
import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_HELPER: dict[str, Any] = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_NO_COUNTING: dict[str, Any] = {"_nrt": False}


@cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source, and of the compiled code and constants that it imports.

    numba notices a change only in a function's own file, so the cache folder is named after this.
    """
    source = inspect.getsource(sys.modules[module])
    imported = sorted(
        node.module
        for node in ast.parse(source).body
        if isinstance(node, ast.ImportFrom)
        and node.module is not None
        and node.module.startswith(f"{__package__}.")
        and any(_reaches_machine_code(node.module, each.name) for each in node.names)
    )
    return hashlib.sha256("".join([source, *map(_fingerprint, imported)]).encode()).hexdigest()[:16]


def _reaches_machine_code(module: str, name: str) -> bool:
    value = getattr(sys.modules[module], name)
    return module == __name__ or is_jitted(value) or not callable(value)


def compiled(function: Function) -> Function:
    """A loop that Python calls. Its code is kept in the user's cache, if that can be written."""
    return cast(Function, _cached(partial(numba.njit, nogil=True, no_cfunc_wrapper=True), function))


def pointer_to(function: Function, *arguments: object) -> Function:
    """`function`, compiled for such `arguments` and a float result, to hand to compiled code.

    A helper is compiled again into each function above it. What is called by pointer is not.
    Like an `in_place_helper`, it may make no array.
    """
    return cast(Function, _pointer(function, tuple(map(numba.typeof, arguments))))


@cache
def _pointer(function: Callable[..., float], types: tuple[Any, ...]) -> Any:
    return _cached(partial(numba.cfunc, numba.float64(*types), **_NO_COUNTING), function)


def specialised(loop: Function, *arguments: object) -> Function:
    """A compiled `loop` for arguments of exactly these types, which its calls do not check.

    numba is slow to find the type of an argument that holds a pointer, and would do so each call.
    """
    return cast(Function, cast(Any, loop).compile(tuple(map(numba.typeof, arguments))))


def _cached(decorator: Callable[..., Any], function: Callable[..., Any]) -> Any:
    config: Any = numba.config
    before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    root = Path(before[0] or user_cache_path("causal-harness"))
    config.CACHE_DIR = str(root / _fingerprint(function.__module__))
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"  # Never beside the package.
    try:
        return decorator(error_model="numpy", cache=True)(function)
    except RuntimeError:
        return decorator(error_model="numpy")(function)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before


def helper(function: Function) -> Function:
    """A function that only compiled code calls, which makes it quicker to compile."""
    return cast(Function, numba.njit(**_HELPER)(function))


def in_place_helper(function: Function) -> Function:
    """A `helper` that makes no array, and so need not count references to those it is given."""
    return cast(Function, numba.njit(**_HELPER, **_NO_COUNTING)(function))
