"""Run a method's file as a module, with the helpers beside it importable."""

import hashlib
import importlib
import sys
from contextlib import redirect_stdout, suppress
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

from harness.errors import InputError
from harness.methods.source_files import REQUIREMENTS_FILE

_last_folder: list[str] = []
_last_helpers: set[str] = set()


class BrokenMethod(InputError):
    """A method's code is there, but cannot be loaded."""


def import_file(path: Path, files: list[Path]) -> ModuleType:
    """`files` are all of the method's. `import helper` and `from . import helper` both work."""
    source, place = path.read_bytes(), path.resolve()
    module = ModuleType(f"_harness_method_{hashlib.sha256(source).hexdigest()[:16]}")
    module.__file__, module.__package__ = str(place), module.__name__
    module.__path__ = [str(place.parent)]
    _switch_helpers({str(each) for each in files if each != place}, str(place.parent))
    sys.modules[module.__name__] = module
    try:
        with redirect_stdout(sys.stderr):
            # Compiled from its bytes, so that stale bytecode never stands in for an edited file.
            exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        raise BrokenMethod(
            f"{path} could not be loaded ({reason}); {_fix(error, path)}."
        ) from error
    return module


def _switch_helpers(helpers: set[str], folder: str) -> None:
    """Two methods may each have a `utils.py`, and one method's may have been edited."""
    if not (helpers or _last_folder):
        return
    loaded = {name: _file_of(module) for name, module in sys.modules.copy().items()}
    for name in (name for name, file in loaded.items() if file in _last_helpers):
        del sys.modules[name]
    with suppress(IndexError, ValueError):
        sys.path.remove(_last_folder.pop())
    callers_own = set(loaded.values()) - _last_helpers
    _last_helpers.clear()
    _last_helpers.update(each for each in helpers - callers_own if each.endswith(".py"))
    for helper in _last_helpers:
        with suppress(OSError):  # Bytecode is dated to the second, so it can outlive a quick edit.
            Path(cache_from_source(helper)).unlink()
    if helpers:
        _last_folder.append(folder)
        sys.path.insert(0, folder)
        importlib.invalidate_caches()


def _file_of(module: object) -> str | None:
    # Read from its dictionary, so as not to wake a module that loads lazily.
    return getattr(module, "__dict__", {}).get("__file__")


def _fix(error: BaseException, path: Path) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return "mend the file"
    if (requirements := path.with_name(REQUIREMENTS_FILE)).is_file():
        return f"run `pip install -r {requirements}`"
    return f"install that package, and list it in a {REQUIREMENTS_FILE} beside a submitted method"
