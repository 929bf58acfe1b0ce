"""Read and check a benchmark folder's `benchmark.toml`."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from harness.data.text_files import decoded, small_file
from harness.errors import InputError, unknown_name

FORMAT = 1
MODELS = ("linear-gaussian", "tables", "noisy-or")
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    tuple: "a list of texts in quotes",
}


def fault(file: Path, line: int, sentence: object) -> InputError:
    return InputError(f"{file}, line {line}: {sentence}")


@dataclass(frozen=True)
class Settings:
    """The file's keys, each of which is optional. docs/benchmarks.md describes them."""

    file: Path
    text: str = field(repr=False)
    format: int = FORMAT
    title: str = ""
    domain: str = ""
    model: str = ""
    root: float = 0.1
    leak: float = 0.01
    n: int = 100
    data_sha256: str = ""
    categorical: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    roles_from_paper: bool = False
    stand_in: bool = False
    sources: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()

    def line(self, key: str) -> int:
        """Where a key is set, or 0 if it is not."""
        found = re.search(rf"""(?m)^[ \t\["']*{re.escape(key)}["' \t]*[=.\]]""", self.text)
        return self.text.count("\n", 0, found.start()) + 1 if found else 0

    def fault(self, key: str, sentence: object) -> InputError:
        return fault(self.file, self.line(key) or 1, sentence)


def read_settings(file: Path) -> Settings:
    text = decoded(small_file(file), file, "a TOML file") if file.exists() else ""
    text = "\n".join(re.split(r"\r\n?|\n", text))
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise fault(file, line, f"This is not valid TOML ({reason}); correct it.") from None
    blank = Settings(file, text)
    if given.get("format", FORMAT) != FORMAT:
        raise blank.fault("format", f"Only format {FORMAT} can be read; set it, or upgrade.")
    settings = Settings(file, text, **{key: _checked(blank, key, given[key]) for key in given})
    if settings.model not in ("", *MODELS):
        raise settings.fault("model", unknown_name("model", settings.model, MODELS))
    if settings.n < 1:
        raise settings.fault("n", f"A sample cannot have {settings.n} rows; give 1 or more.")
    for key in ("root", "leak"):
        if not 0 <= getattr(settings, key) <= 1:
            raise settings.fault(key, f"The {key} is a probability; give a number from 0 to 1.")
    return settings


def _checked(blank: Settings, key: str, value: Any) -> Any:
    keys = [entry.name for entry in fields(blank)[2:]]
    if key not in keys:
        raise blank.fault(key, unknown_name("key", key, keys))
    kind = type(getattr(blank, key))
    if kind is tuple and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return tuple(value)
    if kind is float and type(value) is int:
        return float(value)
    if type(value) is not kind:
        raise blank.fault(key, f"The key {key} cannot be {value!r}; give {_KINDS[kind]}.")
    return value
