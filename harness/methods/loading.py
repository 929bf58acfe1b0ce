"""Finding a method: built in, in a file, in the submissions folder or in an installed package."""

import hashlib
import inspect
import pkgutil
import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from os import PathLike
from pathlib import Path
from types import ModuleType

from harness.errors import InputError, unknown_name
from harness.methods.parameters import read_parameters, split_spec
from harness.methods.registry import Declaration, Method
from harness.storage.locations import shipped

ENTRY_POINT_GROUP = "harness.methods"
_BUILT_IN_PACKAGES = ("builtin", "got", "guided")
METHOD_NAME = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")


def load_method(spec: str | PathLike[str] | Method) -> Method:
    """The method with this name or in this file. Parameters follow in brackets."""
    if isinstance(spec, Method):
        return spec
    name, settings = split_spec(str(spec))
    found = _from_file(Path(name), "file") if _is_path(name) else _from_name(name.lower())
    return replace(found, parameters=read_parameters(settings, found.function, found.name))


def list_methods() -> list[Method]:
    """Every method that a name alone loads."""
    return [_from_name(name) for name in _names()]


def built_in_names() -> list[str]:
    return list(_built_in())


def _is_path(name: str) -> bool:
    return name.endswith(".py") or "/" in name or "\\" in name


def _names() -> list[str]:
    return list(dict.fromkeys([*_built_in(), *_submitted(), *_installed()]))


def _from_name(name: str) -> Method:
    if name in _built_in():
        return _built_in()[name]
    if path := _submitted().get(name):
        found = _from_file(path, "submission")
        if found.name != name:
            raise InputError(f"{path} declares {found.name!r}; give it and its folder one name.")
        return found
    if entry := _installed().get(name):
        return _from_package(entry)
    raise unknown_name("method", name, _names())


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
    files = (path for folder in folders for path in sorted(folder.glob("*/method.py")))
    return {path.parent.name: path for path in files}


def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def _declared(module: ModuleType, origin: str) -> Iterator[Method]:
    for value in vars(module).values():
        declaration = getattr(value, "declaration", None)
        if isinstance(declaration, Declaration) and value.__module__ == module.__name__:
            yield Method(value, declaration, origin, Path(str(module.__file__)))


def _from_file(path: Path, origin: str) -> Method:
    if path.is_dir():
        path /= "method.py"
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}); check the path.") from error
    # Compiled from its bytes, so that stale bytecode never stands in for an edited file.
    module = ModuleType(f"_harness_method_{hashlib.sha256(source).hexdigest()[:16]}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        raise InputError(f"{path} could not be loaded ({reason}); mend the file.") from error
    return _only_method(list(_declared(module, origin)), str(path))


def _from_package(entry: EntryPoint) -> Method:
    label = f"The entry point {entry.name} = {entry.value}"
    try:
        with redirect_stdout(sys.stderr):
            target = entry.load()
    except Exception as error:
        raise InputError(f"{label} could not be loaded ({error}); reinstall it.") from error
    module = inspect.getmodule(target)
    declared = _declared(module, "package") if module else ()
    return _only_method([found for found in declared if found.name == entry.name], label)


def _only_method(declared: list[Method], label: str) -> Method:
    if len(declared) != 1:
        raise InputError(
            f"{label} declares {len(declared)} methods; mark exactly one function with "
            '@method("its-name").'
        )
    name = declared[0].name
    if not METHOD_NAME.fullmatch(name):
        raise InputError(f"{label} names its method {name!r}; use a-z, digits and hyphens.")
    if name in _built_in():
        raise InputError(f"{label} takes the name of the built-in method {name}; choose another.")
    return declared[0]
