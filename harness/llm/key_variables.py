"""The environment variables that hold keys, which a method's process must not inherit."""

from collections.abc import Mapping

_SHORTEST_KEY = 12
_named: set[str] = set()


def note_key_variable(name: str | None) -> None:
    if name:
        _named.add(name)


def without_keys(environ: Mapping[str, str]) -> dict[str, str]:
    """Also without a second name for a key that was named, such as an older spelling of it."""
    keys = {environ[name] for name in _named if len(environ.get(name, "")) >= _SHORTEST_KEY}
    return {
        name: value
        for name, value in environ.items()
        if not (name.endswith("API_KEY") or name in _named or value in keys)
    }
