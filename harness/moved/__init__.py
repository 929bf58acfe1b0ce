"""Released names that have moved, which still import from where they were.

Each TOML file here speaks for one released package, with paths that start below `harness`:

    [modules]
    "runs.cells" = "records.cells"              # any name that the old module lacks is there
    [names]
    "runs:submit" = "submissions:submit"        # one name, which may have been renamed too

The harness itself always imports from the new place.
"""

import sys
import tomllib
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

_ROOT = "harness."
_TABLES = [tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("*.toml")]
MODULES: dict[str, str] = {old: new for each in _TABLES for old, new in each["modules"].items()}
NAMES: dict[str, str] = {old: new for each in _TABLES for old, new in each["names"].items()}
_FORWARDING = {*MODULES, *(old.rpartition(".")[0] for old in MODULES)}
_FORWARDING |= {old.partition(":")[0] for old in NAMES}


def _look_up(old: ModuleType, name: str) -> Any:
    module = old.__name__.removeprefix(_ROOT)
    if home := NAMES.get(f"{module}:{name}"):
        place, _, new_name = home.partition(":")
        return attrgetter(new_name)(import_module(_ROOT + place))
    if f"{module}.{name}" in MODULES:
        return import_module(f"{_ROOT}{module}.{name}")
    if module in MODULES and name == "__all__":
        kept = [each for each in vars(import_module(_ROOT + MODULES[module])) if each[0] != "_"]
        return kept + [each.partition(":")[2] for each in NAMES if each.startswith(f"{module}:")]
    # A package that took a module's name must not answer for its own unloaded parts.
    is_part = "__path__" in vars(old) and PathFinder.find_spec(name, old.__path__)
    if module in MODULES and not name.startswith("__") and not is_part:
        return getattr(import_module(_ROOT + MODULES[module]), name)
    raise AttributeError(f"module {_ROOT + module!r} has no attribute {name!r}")


class _Loader(SourceFileLoader):
    """Runs the module's file, if it still has one, and forwards the names that it lacks."""

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        vars(module).setdefault("__getattr__", partial(_look_up, module))
        # Importing `package.name` later would replace a function of that name with the module.
        for name, value in list(vars(module).items()):
            if callable(value) and f"{self.name}.{name}".removeprefix(_ROOT) in MODULES:
                import_module(f"{self.name}.{name}")
                setattr(module, name, value)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_ROOT) or name.removeprefix(_ROOT) not in _FORWARDING:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Loader(name, spec.origin or "")
        return spec


def keep_released_names() -> None:
    sys.meta_path.insert(0, _Finder())
