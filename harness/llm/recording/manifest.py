"""`model.json`: where, when and with which settings a model was recorded."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from harness.errors import InputError
from harness.llm.interaction import Interaction
from harness.llm.recording.cassette import FORMAT, refuse_newer
from harness.llm.settings import LiveSettings
from harness.storage.atomic import write_atomic

FILE = "model.json"


def read_manifest(folder: Path) -> dict[str, Any] | None:
    path = folder / FILE
    if not path.is_file():
        return None
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        refuse_newer(manifest["format"], path)
        LiveSettings(**manifest["overrides"])
        if isinstance(manifest["model"], str) and all(map(_conditions, manifest["recordings"])):
            return manifest
    except (OSError, ValueError, LookupError, TypeError):
        pass
    raise InputError(f"{path} is damaged; restore it from version control or a backup.")


def recorded_models(root: Path) -> list[str]:
    manifests = (read_manifest(path.parent) for path in sorted(root.glob(f"*/{FILE}")))
    return [manifest["model"] for manifest in manifests if manifest]


def choose_overrides(manifest: dict[str, Any] | None, live: LiveSettings | None) -> dict[str, Any]:
    """The sampling settings that replace the methods' own. A folder keeps its first ones."""
    asked = {name: getattr(live, name, None) for name in ("temperature", "max_tokens")}
    asked = {name: value for name, value in asked.items() if value is not None}
    if manifest is None:
        return asked
    for name, value in asked.items():
        if (stored := manifest["overrides"].get(name)) != value:
            raise InputError(
                f"These cassettes of {manifest['model']} were recorded with "
                f"{'the methods’ own ' + name if stored is None else f'{name} {stored}'}, not "
                f"{value}; record other settings into another folder with --cassettes."
            )
    return dict(manifest["overrides"])


def describe(interaction: Interaction) -> dict[str, Any]:
    """What the manifest says about a reply recorded today."""
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "endpoint": interaction.uri.removesuffix("/chat/completions"),
        "snapshot": interaction.snapshot,
        "sent": interaction.sampling,
    }


def add_recording(
    folder: Path, model: str, overrides: dict[str, Any], entry: dict[str, Any], note: str | None
) -> None:
    # Recorders of different benchmarks share this file.
    with FileLock(folder / ".model.lock"):
        fresh = {"format": FORMAT, "model": model, "overrides": overrides, "recordings": []}
        manifest: dict[str, Any] = read_manifest(folder) or fresh
        entry = entry | ({"note": note} if note else {})
        if entry not in manifest["recordings"]:
            manifest["recordings"].append(entry)
            write_atomic(folder / FILE, json.dumps(manifest, indent=2) + "\n")


def mixture_warnings(manifest: dict[str, Any] | None) -> list[str]:
    if manifest is None:
        return []
    conditions = [_conditions(entry) for entry in manifest["recordings"]]
    snapshots = sorted({snapshot for snapshot, _ in conditions if snapshot})
    warnings = []
    if len(snapshots) > 1:
        warnings.append(f"mix replies from the snapshots {', '.join(snapshots)}")
    if len({with_temperature for _, with_temperature in conditions}) > 1:
        warnings.append("mix replies sampled with and without a temperature")
    return [
        f"The cassettes of {manifest['model']} {text}; each record's stamp says which it used."
        for text in warnings
    ]


def _conditions(entry: dict[str, Any]) -> tuple[str, bool]:
    return str(entry["snapshot"] or ""), "temperature" in entry["sent"]
