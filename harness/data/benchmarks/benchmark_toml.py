"""Read and check a benchmark folder's `benchmark.toml`."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from harness.data.text_files import read_text
from harness.errors import InputError, unknown_name

FORMAT = 1
MODELS = ("linear-gaussian", "tables", "seeded-tables", "noisy-or")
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
    data_url: str = ""
    data_member: str = ""
    sheet: str = ""
    encoding: str = ""
    columns: tuple[str, ...] = ()
    decimal: str = ""
    categorical: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    roles_from_paper: bool = False
    stand_in: bool = False
    sources: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()

    @property
    def reading(self) -> dict[str, Any]:
        """The keys that are set and that say how to read the data, as `read_file` names them."""
        keys = {key: getattr(self, key) for key in ("sheet", "encoding", "columns", "decimal")}
        return {key: value for key, value in (keys | {"member": self.data_member}).items() if value}

    def line(self, key: str) -> int:
        """Where a key is set, or 0 if it is not."""
        found = re.search(rf"""(?m)^[ \t\["']*{re.escape(key)}["' \t]*[=.\]]""", self.text)
        return self.text.count("\n", 0, found.start()) + 1 if found else 0

    def fault(self, key: str, sentence: object) -> InputError:
        return fault(self.file, self.line(key) or 1, sentence)


def read_settings(file: Path) -> Settings:
    text = read_text(file, "a TOML file") if file.exists() else ""
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}; correct that line.") from None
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
    if settings.data_url:
        _check_address(settings)
    return settings


def _check_address(settings: Settings) -> None:
    if not re.match(r"https?://[^/\s]", settings.data_url):
        raise settings.fault("data_url", "This is no web address; start it with https://.")
    if not re.fullmatch(r"[0-9a-fA-F]{64}", settings.data_sha256):
        advice = "set data_sha256 to the 64 digits that `sha256sum` gives for it"
        raise settings.fault("data_url", f"A file that is fetched needs a checksum; {advice}.")
    if settings.model:
        raise settings.fault("model", "Fetched data are observed, not sampled; remove this key.")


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
