"""`model.json`: where, when and with which settings a model was recorded."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NotRequired, TypedDict
from urllib.parse import urlsplit

from filelock import FileLock

from harness.chat.call import TOKEN_FIELDS, Json
from harness.editions import EDITIONS, UNSTATED
from harness.errors import InputError
from harness.llm.interaction import Interaction
from harness.llm.live.endpoint import HIDDEN, OPENAI
from harness.llm.recording.cassette import FORMAT, stated_edition
from harness.llm.recording.settings import Overrides, RecordingSettings
from harness.llm.settings import LiveSettings
from harness.storage.atomic import write_atomic

FILE = "model.json"


class Origin(TypedDict):
    """The conditions under which some of the replies were recorded."""

    date: str
    endpoint: str
    snapshot: str | None
    sent: dict[str, Json]
    api_version: NotRequired[str]
    api_key_env: NotRequired[str]
    """The name of the variable that held the key."""
    note: NotRequired[str]
    schemas_refused: NotRequired[bool]
    """Whether the JSON was asked for in words alone."""


class Manifest(TypedDict):
    """Format 1 has none of the optional fields."""

    format: int
    edition: NotRequired[int]
    model: str
    served_model: NotRequired[str]
    overrides: Overrides
    later_limits: NotRequired[list[int]]
    recordings: list[Origin]


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / FILE
    if not path.is_file():
        return None
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        stated_edition(manifest, path)
        LiveSettings(**manifest["overrides"])
        settings = settings_of(manifest)
        named = isinstance(settings.name, str) and isinstance(settings.served_model, str)
        counted = all(type(limit) is int for limit in settings.later_limits)
        if named and counted and all(map(_conditions, manifest["recordings"])):
            return manifest
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(f"{path} is damaged; restore it from version control or a backup.")


def settings_of(manifest: Manifest) -> RecordingSettings:
    return RecordingSettings(
        manifest["model"],
        manifest.get("served_model", manifest["model"]),
        EDITIONS[manifest.get("edition", UNSTATED.number)],
        manifest["overrides"],
        tuple(manifest.get("later_limits", ())),
    )


def recordings_in(root: Path) -> list[RecordingSettings]:
    manifests = (read_manifest(path.parent) for path in sorted(root.glob(f"*/{FILE}")))
    return [settings_of(manifest) for manifest in manifests if manifest]


def recorded_models(root: Path) -> list[str]:
    return [each.name for each in recordings_in(root)]


def describe(interaction: Interaction) -> Origin:
    """What the manifest says about a reply recorded today."""
    sent = interaction.sampling
    origin: Origin = {
        "date": datetime.now(UTC).date().isoformat(),
        "endpoint": interaction.uri.removesuffix("/chat/completions"),
        "snapshot": interaction.snapshot,
        "sent": {name: sent[name] for name in sent if name in ("temperature", *TOKEN_FIELDS)},
    }
    if interaction.lacks_its_schema:
        origin["schemas_refused"] = True
    return origin


def server_settings(origins: Sequence[Origin]) -> dict[str, str]:
    """The fields of `LiveSettings` that reach the last of these servers."""
    if not origins:
        return {}
    address, variable = origins[-1]["endpoint"], origins[-1].get("api_key_env")
    if HIDDEN in address:
        address = "THE_SERVERS_ADDRESS"  # A part of it may be a secret, and was not stored.
    elif version := origins[-1].get("api_version"):
        address += f"?api-version={version}"
    settings = {"base_url": address} if address != OPENAI else {}
    return settings | {"api_key_env": str(variable)} if variable else settings


def write_origins(folder: Path, settings: RecordingSettings, origins: list[Origin]) -> None:
    """Add to a folder's manifest, or start it."""
    # Recorders of different benchmarks share this file.
    with FileLock(folder / ".model.lock"):
        stored = read_manifest(folder)
        served = stored and stored.get("served_model", settings.served_model)
        if stored and (served, stored["overrides"]) != (settings.served_model, settings.overrides):
            raise InputError(
                f"Another recorder has just started {folder} with other settings; give these a "
                "name of their own (see `served_model`)."
            )
        earlier = stored["recordings"] if stored else []
        others = stored.get("later_limits", []) if stored else []
        limits = [*(n for n in others if n not in settings.later_limits), *settings.later_limits]
        manifest: Manifest = {
            "format": FORMAT,
            "edition": settings.edition.number,
            "model": settings.name,
            "served_model": settings.served_model,
            "overrides": settings.overrides,
            "later_limits": limits,
            "recordings": earlier + [each for each in origins if each not in earlier],
        }
        if not stored or manifest["recordings"] != earlier or limits != others:
            write_atomic(folder / FILE, json.dumps(manifest, indent=2) + "\n")


def mixture_warnings(manifest: Manifest | None) -> list[str]:
    if manifest is None:
        return []
    conditions = [_conditions(entry) for entry in manifest["recordings"]]
    snapshots = sorted({snapshot for snapshot, _, _ in conditions if snapshot})
    hosts = sorted({host for _, _, host in conditions})
    warnings = []
    if len(snapshots) > 1:
        warnings.append(f"mix replies from the snapshots {', '.join(snapshots)}")
    if len({with_temperature for _, with_temperature, _ in conditions}) > 1:
        warnings.append("mix replies sampled with and without a temperature")
    cassettes = f"The cassettes of {manifest['model']}"
    warnings = [f"{cassettes} {text}; each record's stamp says which it used." for text in warnings]
    if len(hosts) > 1:
        warnings.append(f"{cassettes} mix replies from the servers {', '.join(hosts)}.")
    return warnings


def _conditions(entry: Origin) -> tuple[str, bool, str]:
    host = urlsplit(entry["endpoint"]).hostname or ""
    return str(entry["snapshot"] or ""), "temperature" in entry["sent"], host
