"""Settle a recording's terms from what its folders hold and what a command asks for."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.errors import InputError
from harness.llm.recording.cassette import cassettes_in, read_cassette
from harness.llm.recording.manifest import Manifest, read_manifest, terms_of
from harness.llm.settings import LiveSettings
from harness.llm.terms import Overrides, Terms


def edition_of(folder: Path) -> int | None:
    """None for a model's folder that holds nothing yet."""
    if manifest := read_manifest(folder):
        return terms_of(manifest).edition
    paths = (path for shelf in sorted(folder.glob("*/")) for path in cassettes_in(shelf))
    editions = (each.edition for path in paths for each in read_cassette(path).values())
    return next(filter(None, editions), None)


def folders_of_one_edition(folders: Sequence[Path]) -> tuple[list[Path], int | None]:
    """The first folder that holds anything decides, as no run can use two editions."""
    editions = [edition_of(folder) for folder in folders]
    chosen = next(filter(None, editions), None)
    pairs = zip(folders, editions, strict=True)
    return [folder for folder, edition in pairs if edition in (None, chosen)], chosen


def choose_terms(
    name: str, manifest: Manifest | None, edition: int | None, live: LiveSettings | None
) -> Terms:
    """A folder keeps its first terms, except that its token limit may be changed."""
    live = live or LiveSettings()
    asked = _asked_for(live)
    if manifest is None:
        fresh = Terms(name, live.served_model or name, overrides=asked)
        return replace(fresh, edition=edition) if edition else fresh
    terms = replace(terms_of(manifest), name=name)
    if "served_model" not in manifest:
        terms = replace(terms, served_model=name)
    if live.max_tokens is not None and live.max_tokens != terms.limit:
        others = (limit for limit in terms.later_limits if limit != live.max_tokens)
        terms = replace(terms, later_limits=(*others, live.max_tokens))
    if live.served_model not in (None, terms.served_model):
        raise _differs(name, "the model", terms.served_model, live.served_model)
    if live.temperature not in (None, stored := terms.overrides.get("temperature")):
        raise _differs(name, "temperature", stored, live.temperature)
    options = terms.overrides.get("options", {})
    for option, value in live.options.items():
        if options.get(option) != value:
            was = json.dumps(options[option]) if option in options else None
            raise _differs(name, option, was, json.dumps(value))
    return terms


def _asked_for(live: LiveSettings) -> Overrides:
    asked = Overrides()
    if live.temperature is not None:
        asked["temperature"] = live.temperature
    if live.max_tokens is not None:
        asked["max_tokens"] = live.max_tokens
    if live.options:
        asked["options"] = dict(live.options)
    return asked


def _differs(name: str, setting: str, stored: object, asked: object) -> InputError:
    was = f"the methods’ own {setting}" if stored is None else f"{setting} {stored}"
    return InputError(
        f"These cassettes of {name} were recorded with {was}, not {asked}; give other settings a "
        "name of their own with --as, or another folder with --cassettes."
    )
