"""Choose a recording's settings from what its folders hold and what a command asks for."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.editions import NEWEST, Edition
from harness.errors import InputError
from harness.llm.recording.cassette import cassettes_in, read_cassette
from harness.llm.recording.manifest import Manifest, read_manifest, settings_of
from harness.llm.recording.model_names import base_name
from harness.llm.recording.settings import Overrides, RecordingSettings
from harness.llm.settings import LiveSettings


def recorded_edition(folder: Path) -> Edition | None:
    """None for a model's folder that holds nothing yet."""
    if manifest := read_manifest(folder):
        return settings_of(manifest).edition
    paths = (path for cassettes in sorted(folder.glob("*/")) for path in cassettes_in(cassettes))
    editions = (each.edition for path in paths for each in read_cassette(path).values())
    return next(filter(None, editions), None)


def folders_of_one_edition(
    folders: Sequence[Path], named: Edition | None
) -> tuple[list[Path], Edition | None]:
    """Unless one is named, the first folder that holds anything decides."""
    editions = [recorded_edition(folder) for folder in folders]
    chosen = editions[0] or named or next(filter(None, editions), None)
    pairs = zip(folders, editions, strict=True)
    return [folder for folder, edition in pairs if edition in (None, chosen)], chosen


def choose_settings(
    name: str, manifest: Manifest | None, edition: Edition | None, live: LiveSettings | None
) -> RecordingSettings:
    """A folder keeps its first settings, except that its token limit may be changed."""
    live = live or LiveSettings()
    if manifest is None:
        served = live.served_model or base_name(name)
        return RecordingSettings(name, served, edition or NEWEST, _asked_for(live))
    settings, first = settings_of(manifest), manifest["model"]
    settings = replace(settings, name=name, edition=edition or settings.edition)
    if "served_model" not in manifest:
        settings = replace(settings, served_model=base_name(name))
    if live.max_tokens is not None and live.max_tokens != settings.limit:
        others = (limit for limit in settings.later_limits if limit != live.max_tokens)
        settings = replace(settings, later_limits=(*others, live.max_tokens))
    if live.served_model not in (None, settings.served_model):
        raise _differs(first, "the model", settings.served_model, live.served_model)
    if live.temperature not in (None, stored := settings.overrides.get("temperature")):
        raise _differs(first, "temperature", stored, live.temperature)
    options = settings.overrides.get("options", {})
    for option, value in live.options.items():
        if options.get(option) != value:
            was = json.dumps(options[option]) if option in options else None
            raise _differs(first, option, was, json.dumps(value))
    return settings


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
        "name of their own (see `served_model`), or another folder with `cassettes`."
    )
