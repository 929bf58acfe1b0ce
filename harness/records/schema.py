"""The shape of a record, a benchmark's card and a submission. docs/records.md describes them.

A field that was added after format 1 is `NotRequired`, so that earlier files stay valid.
"""

from types import UnionType
from typing import Literal, NotRequired, TypedDict, Union, get_args, get_origin, get_type_hints

from harness.audit.result import PaperAudit
from harness.editions import EDITIONS, NEWEST, UNSTATED, Edition
from harness.graph import TraceStep
from harness.llm.interaction import replies_sha256
from harness.metrics.values import Fidelity, Metrics

FORMAT = 2
"""Format 1 held text where this holds codes. Text is still valid, so it is read as it is."""

Status = Literal["ok", "degraded", "failed"]


class StoredUsage(TypedDict):
    calls: int
    failed_replies: int
    prompt_tokens: int
    completion_tokens: int
    cost: NotRequired[float | None]


class Stamp(TypedDict):
    """What a record was computed from."""

    engine: str
    method_version: int
    reference_sha256: str
    source_sha256: NotRequired[str]
    helpers_sha256: NotRequired[str]
    snapshots: NotRequired[list[str]]
    temperatures: NotRequired[list[float | None]]
    replies_sha256: NotRequired[str]
    bank_calls: NotRequired[int]
    bank_sha256: NotRequired[str]
    without_logprobs: NotRequired[int]
    without_schema: NotRequired[int]
    edition: NotRequired[int]
    settings: NotRequired[dict[str, object]]
    uses_data: NotRequired[bool]
    summary: NotRequired[str]
    metric_versions: NotRequired[dict[str, int]]


class StoredCall(TypedDict):
    key: str
    read: NotRequired[list[list[int]]]
    """The start and end of each part of the reply that was read."""


class Judgement(TypedDict):
    """The last two are None for a benchmark that names no protected attribute and outcome."""

    metrics: Metrics
    audit: PaperAudit | None
    fidelity: Fidelity | None


class Record(Judgement):
    format: int
    suite: NotRequired[str]
    """From the folder that holds the record. It is not in the file."""
    submission: NotRequired[str]
    benchmark: str
    variant: str
    n: int
    method: str
    model: str | None
    repeat: int
    status: Status
    error: str | None
    floor: bool
    ceiling: NotRequired[bool]
    edges: list[list[str]]
    undirected: list[list[str]]
    usage: StoredUsage
    calls: NotRequired[list[StoredCall]]
    warnings: list[str]
    confidence: list[tuple[str, str, float]]
    trace: list[TraceStep]
    """Under `anonymous` it keeps the codes; the card has them."""
    stamp: Stamp


class Card(TypedDict):
    format: int
    name: str
    title: str
    domain: str
    nodes: list[str]
    edges: list[list[str]]
    descriptions: dict[str, str]
    discrete: list[str]
    codes: dict[str, str]
    protected: str | None
    outcome: str | None
    path: list[str]
    roles_from_paper: bool
    stand_in: bool
    sources: list[str]
    caveats: list[str]
    n: int
    reference_sha256: str
    audit: PaperAudit | None
    """Of the reference graph, on the locked sample."""


class SubmissionInfo(TypedDict):
    format: int
    name: str
    summary: str
    author: str | None
    url: str | None
    models: list[str]
    source_sha256: str
    harness_version: str
    files: NotRequired[dict[str, str]]
    """The checksum of each file beside `method.py`, by its path."""
    requirements: NotRequired[list[str]]
    suites: NotRequired[dict[str, list[str]]]
    """The models that each suite was run with. Left out, it is the leaderboard with `models`."""


def edition_of(stamp: Stamp) -> Edition:
    """That of the prompts behind a record. One from a newer release is taken for the newest."""
    return EDITIONS.get(stamp.get("edition", UNSTATED.number), NEWEST)


def asks_only_bank(stamp: Stamp) -> bool:
    """No edition governs such a record, so any of its model's recordings gives the same."""
    return "bank_calls" in stamp and stamp.get("replies_sha256") == replies_sha256([])


def required_fields(schema: type) -> dict[str, tuple[type, ...]]:
    """The fields that every file of a schema holds, with the JSON types that each may have."""
    required = vars(schema)["__required_keys__"]
    return {name: _types(hint) for name, hint in get_type_hints(schema).items() if name in required}


def _types(hint: object) -> tuple[type, ...]:
    origin = get_origin(hint) or hint
    if origin in (Union, UnionType):
        return tuple(kind for each in get_args(hint) for kind in _types(each))
    if origin is Literal:
        return (str,)
    assert isinstance(origin, type)
    return (dict,) if issubclass(origin, dict) else (int, float) if origin is float else (origin,)


RECORD_FIELDS, CARD_FIELDS, SUBMISSION_FIELDS = map(required_fields, (Record, Card, SubmissionInfo))
PART_FIELDS = {
    "metrics": required_fields(Metrics),
    "fidelity": required_fields(Fidelity),
    "audit": required_fields(PaperAudit),
    "usage": required_fields(StoredUsage),
    "stamp": required_fields(Stamp),
}
