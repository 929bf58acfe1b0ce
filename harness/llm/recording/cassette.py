"""A cassette file in vcrpy's JSON format, and the journal that holds its newest replies."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from harness.errors import InputError, RunStopped
from harness.llm.interaction import Identity, Interaction
from harness.storage.atomic import write_atomic

FORMAT = 1
JOURNAL = ".journal"

# The whole allow-list, in both directions: no header that a server or a user chose is kept.
_HEADERS = {"content-type": "application/json"}
_REPAIR = "restore it, or delete it and record its cell again"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)

Interactions = dict[str, Interaction]


def journal_of(path: Path) -> Path:
    return path.with_suffix(JOURNAL)


def cassettes_in(folder: Path) -> list[Path]:
    """Each cassette in `folder`, counting one that so far has only a journal."""
    files = (path for path in folder.glob("[!.]*") if path.suffix in (".json", JOURNAL))
    return sorted({path.with_suffix(".json") for path in files})


def read_cassette(path: Path) -> Interactions:
    """The interactions in a cassette and its journal, by key. It is only ever read as JSON."""
    # The journal comes first: a recorder removes it only after the cassette has its contents.
    journal, content = _read(journal_of(path)) or b"", _read(path)
    found = [] if content is None else _parse(content, path)
    # A last line with no end was cut short by a crash, and its reply was never used.
    for line in journal.split(b"\n")[:-1]:
        found += _parse(line, journal_of(path))
    return {interaction.identity.key: interaction for interaction in found}


def write_cassette(path: Path, interactions: Iterable[Interaction]) -> None:
    """Replace the cassette and clear its journal. The order of calls does not affect the file."""
    ordered = sorted(interactions, key=lambda interaction: interaction.identity.key)
    try:
        if ordered:
            write_atomic(path, _serialise(ordered))
        else:
            path.unlink(missing_ok=True)
        journal_of(path).unlink(missing_ok=True)
    except (InputError, OSError) as error:
        raise _cannot_store(path, error.__context__ or error) from None


def append_to_journal(path: Path, interaction: Interaction) -> None:
    """Put one interaction on disk before it is used."""
    line = json.dumps(json.loads(_serialise([interaction]))).encode() + b"\n"
    try:
        with journal_of(path).open("ab", buffering=0) as journal:
            size = journal.tell()
            try:
                written = 0
                while written < len(line):
                    written += journal.write(line[written:])
                os.fsync(journal.fileno())
            except OSError:
                with suppress(OSError):
                    journal.truncate(size)
                raise
    except OSError as error:
        raise _cannot_store(path, error) from None


def _cannot_store(path: Path, error: BaseException) -> RunStopped:
    return RunStopped(
        f"Cannot write {path} ({getattr(error, 'strerror', None) or error}); mend that and run "
        "the same command again, as every stored reply is kept."
    )


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}); {_REPAIR}.") from None


def _serialise(interactions: list[Interaction]) -> str:
    # By its root alone: threads that enter by different submodules can find it half loaded.
    import vcr

    responses = [
        {
            "status": {"code": each.status, "message": HTTPStatus(each.status).name},
            "headers": {name: [value] for name, value in _HEADERS.items()},
            "body": {"string": each.body},
        }
        for each in interactions
    ]
    calls = [each.identity.settings | {"sha256": each.sha256} for each in interactions]
    cassette = {
        "requests": [
            vcr.request.Request("POST", each.uri, each.sent, _HEADERS) for each in interactions
        ],
        "responses": responses,
        "metadata": {"format": FORMAT, "calls": calls},
    }
    return str(vcr.serialize.serialize(cassette, vcr.serializers.jsonserializer))


def _parse(content: bytes, path: Path) -> list[Interaction]:
    try:
        cassette = json.loads(content)
        refuse_newer(cassette["metadata"]["format"], path)
        pairs = zip(cassette["metadata"]["calls"], cassette["interactions"], strict=True)
        return [_interaction(call, stored, path) for call, stored in pairs]
    except _MALFORMED:
        raise InputError(f"The cassette {path} is damaged; {_REPAIR}.") from None


def refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT:
        raise InputError(
            f"{path} is in format {version}, and this version reads up to format {FORMAT}; "
            "upgrade causal-harness."
        )


def _interaction(call: dict[str, Any], stored: dict[str, Any], path: Path) -> Interaction:
    request, response = stored["request"], stored["response"]
    messages = tuple((m["role"], m["content"]) for m in json.loads(request["body"])["messages"])
    checksum = call.pop("sha256")
    interaction = Interaction(
        Identity(messages=messages, **call),
        request["uri"],
        request["body"],
        response["status"]["code"],
        response["body"]["string"],
    )
    if interaction.sha256 != checksum:
        raise InputError(f"The cassette {path} was changed after it was recorded; {_REPAIR}.")
    return interaction
