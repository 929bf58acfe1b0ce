"""Finding a method: built in, in a file or folder, among the submissions, or in a package."""

import inspect
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from harness.errors import InputError, unknown_name
from harness.graph import Graph
from harness.methods.importing import BrokenMethod, import_file
from harness.methods.parameters import read_parameters, split_spec
from harness.methods.registry import Declaration, Method
from harness.methods.source_files import MAIN_FILE, folder_files, imported_files
from harness.storage.locations import shipped

ENTRY_POINT_GROUP = "harness.methods"
_BUILT_IN_PACKAGES = ("builtin", "got", "guided")
CEILING_NAME = "true-cpdag"
"""A row that suites read off the reference. No method may take its name."""
METHOD_NAME = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")

MethodSpec: TypeAlias = str | PathLike[str] | Method | Callable[..., Graph]
"""A name or a path, with any parameters in brackets; a `Method`; or a declared function."""


def load_method(spec: MethodSpec) -> Method:
    """The method with this name, or in this file or folder. Parameters follow in brackets.

    A file's top-level code runs in this process. The commands use `describe_method` instead.

    >>> load_method("got-cd[k=5]").parameters
    {'k': 5}
    """
    if isinstance(spec, Method):
        return spec
    if callable(spec):
        return _from_function(spec)
    name, settings = split_spec(str(spec))
    found = locate(name)
    if isinstance(found, Path):
        found = _from_file(found, "file") if _is_path(name) else _from_submission(found)
    elif isinstance(found, EntryPoint):
        found = _from_package(found)
    return replace(found, parameters=read_parameters(settings, found.function, found.name))


def locate(name: str) -> Method | Path | EntryPoint:
    """A built-in method, or where another's code is. None of that code runs."""
    if not _is_path(name):
        for places in (_built_in, _submitted, _installed):
            if found := places().get(name.lower()):
                return found
        if not Path(name, MAIN_FILE).is_file():
            raise unknown_name("method", name.lower(), method_names())
    path = Path(name)
    try:
        (path / MAIN_FILE if path.is_dir() else path).open("rb").close()
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename} ({error.strerror}); check the path."
        ) from error
    return path


def list_methods() -> list[Method]:
    """Every method that a name alone loads. One that is broken is left out."""
    found = []
    for name in method_names():
        with suppress(InputError):
            found.append(load_method(name))
    return found


def method_names() -> list[str]:
    return list(dict.fromkeys([*_built_in(), *_submitted(), *_installed()]))


def built_in_names() -> list[str]:
    return list(_built_in())


def _is_path(name: str) -> bool:
    if name.endswith(".py") or "/" in name or "\\" in name:
        return True
    return Path(name, MAIN_FILE).is_file() and name.lower() not in method_names()


@cache
def _built_in() -> dict[str, Method]:
    packages = [import_module(f"{__package__}.{name}") for name in _BUILT_IN_PACKAGES]
    modules = (
        import_module(module.name)
        for package in packages
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    )
    found = (found for module in modules for found in _declared(module, "built-in"))
    return {each.name: each for each in sorted(found, key=lambda each: (each.floor, each.name))}


def _submitted() -> dict[str, Path]:
    """The working folder's submissions, which hide shipped ones of the same name."""
    folders = (shipped("submissions"), Path("submissions"))
    files = (path for folder in folders for path in sorted(folder.glob(f"*/{MAIN_FILE}")))
    return {path.parent.name: path.parent for path in files}


def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def _declared(module: ModuleType, origin: str) -> Iterator[Method]:
    for value in vars(module).values():
        declaration = getattr(value, "declaration", None)
        if isinstance(declaration, Declaration) and value.__module__ == module.__name__:
            yield Method(value, declaration, origin, Path(str(module.__file__)), reloadable=True)


def _from_function(function: Callable[..., Graph]) -> Method:
    declaration = getattr(function, "declaration", None)
    if not isinstance(declaration, Declaration):
        raise InputError('That function is no method yet; mark it with @method("its-name").')
    if (known := _built_in().get(declaration.name)) and known.function is function:
        return known
    source = Path(inspect.getfile(inspect.unwrap(function)))
    return _only_method([Method(function, declaration, "script", source)], "The function")


def _from_submission(folder: Path) -> Method:
    found = _from_file(folder, "submission")
    if found.name != folder.name:
        raise BrokenMethod(
            f"{folder / MAIN_FILE} declares {found.name!r}; give it and its folder one name."
        )
    return found


def _from_file(place: Path, origin: str) -> Method:
    path = place / MAIN_FILE if place.is_dir() else place
    source = path.resolve()
    files = folder_files(source.parent) if place.is_dir() else imported_files(source)
    found = _only_method(list(_declared(import_file(path, files), origin)), str(path))
    # A `method.py` that lies among other things, say in the home folder, does not own them.
    owns_folder = (source.name, source.parent.name) == (MAIN_FILE, found.name)
    return replace(found, is_folder=place.is_dir() or owns_folder)


def _from_package(entry: EntryPoint) -> Method:
    label = f"The entry point {entry.name} = {entry.value}"
    try:
        with redirect_stdout(sys.stderr):
            target = entry.load()
    except (Exception, SystemExit) as error:
        raise BrokenMethod(f"{label} could not be loaded ({error}); reinstall it.") from error
    module = inspect.getmodule(target)
    declared = _declared(module, "package") if module else ()
    return _only_method([found for found in declared if found.name == entry.name], label)


def _only_method(declared: list[Method], label: str) -> Method:
    if len(declared) != 1:
        raise BrokenMethod(
            f"{label} declares {len(declared)} methods; mark exactly one function with "
            '@method("its-name").'
        )
    name = declared[0].name
    if not METHOD_NAME.fullmatch(name):
        raise BrokenMethod(f"{label} names its method {name!r}; use a-z, digits and hyphens.")
    if name in (*_built_in(), CEILING_NAME):
        raise BrokenMethod(f"{label} takes the name of the built-in method {name}; choose another.")
    return declared[0]
