"""A cassette file in vcrpy's JSON format, and the journal that holds its newest replies."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from harness.chat.identity import Identity, split_messages
from harness.editions import EDITIONS, NEWEST, UNSTATED, Edition
from harness.errors import InputError, RunStopped
from harness.llm.interaction import Interaction
from harness.storage.atomic import write_atomic
from harness.storage.versions import refuse_newer

FORMAT = 2
BANK_FORMAT = 3
"""As format 2, with no edition."""
JOURNAL = ".journal"

# The whole allow-list, in both directions: no header that a server or a user chose is kept.
_HEADERS = {"content-type": "application/json"}
_REPAIR = "restore it, or delete it and record its cell again"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)

Interactions = dict[str, Interaction]


class _Damaged(InputError):
    """A file, or a line of a journal, is not as it was written."""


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
    # Each line stands alone. One that a crash cut short or damaged is a reply to buy again.
    for line in journal.split(b"\n")[:-1]:
        with suppress(_Damaged):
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
    [edition] = {each.edition for each in interactions}
    versions = {"format": FORMAT, "edition": edition.number} if edition else {"format": BANK_FORMAT}
    cassette = {
        "requests": [
            vcr.request.Request("POST", each.uri, each.sent, _HEADERS) for each in interactions
        ],
        "responses": responses,
        "metadata": {**versions, "calls": calls},
    }
    text = str(vcr.serialize.serialize(cassette, vcr.serializers.jsonserializer))
    # A bank's replies are so short that indentation would be a quarter of the file.
    return re.sub(r"\n +", "\n", text) if edition is None else text


def _parse(content: bytes, path: Path) -> list[Interaction]:
    try:
        cassette = json.loads(content)
        header = cassette["metadata"]
        refuse_newer(header["format"], BANK_FORMAT, path)
        edition = None if header["format"] == BANK_FORMAT else stated_edition(header, path)
        pairs = zip(header["calls"], cassette["interactions"], strict=True)
        return [_interaction(call, stored, edition, path) for call, stored in pairs]
    except _MALFORMED:
        raise _Damaged(f"The cassette {path} is damaged; {_REPAIR}.") from None


def stated_edition(header: Mapping[str, Any], path: Path) -> Edition:
    """That of a cassette or a manifest. Format 1 came before editions, and means the first."""
    refuse_newer(header["format"], FORMAT, path)
    number = UNSTATED.number if header["format"] == 1 else header["edition"]
    if number > NEWEST.number:
        raise InputError(
            f"{path} was recorded with edition {number} of the prompts, and this version has "
            f"them up to edition {NEWEST.number}; upgrade causal-harness."
        )
    return EDITIONS[number]


def _interaction(
    call: dict[str, Any], stored: dict[str, Any], edition: Edition | None, path: Path
) -> Interaction:
    request, response = stored["request"], stored["response"]
    messages, whole_messages = split_messages(json.loads(request["body"])["messages"])
    checksum = call.pop("sha256")
    interaction = Interaction(
        Identity(messages=messages, whole_messages=whole_messages, **call),
        request["uri"],
        request["body"],
        response["status"]["code"],
        response["body"]["string"],
        edition,
    )
    if interaction.sha256 != checksum:
        raise _Damaged(f"The cassette {path} was changed after it was recorded; {_REPAIR}.")
    return interaction
