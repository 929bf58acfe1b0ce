"""A run's conversation with its model, read from the cassettes with no method run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import CellFailed, InputError
from harness.llm import Reply
from harness.llm.interaction import Interaction, replies_sha256
from harness.llm.recording.cassette import Interactions, cassettes_in, read_cassette
from harness.llm.recording.cassette_paths import cassette_path
from harness.records import Cell, is_simulated
from harness.records.schema import Record, StoredCall

Piece = tuple[str, bool]
"""Some of a reply, and whether the method's reader took its answer from there."""


@dataclass(frozen=True)
class Exchange:
    """One call and its reply."""

    sample: int
    attempt: int
    opens_as_before: bool
    """The call opens as the one before did, and that opening is left out of `asked`."""
    asked: Sequence[tuple[str, str]]
    """The role and the text of each message."""
    reply: Sequence[Piece]
    marks: Sequence[str]


@dataclass(frozen=True)
class Conversation:
    exchanges: Sequence[Exchange] = ()
    caution: str = ""


def exchanges(calls: Sequence[Interaction], stored: Sequence[StoredCall] = ()) -> list[Exchange]:
    """`stored` is a record's `calls`, which say what part of each reply was read."""
    found: list[Exchange] = []
    before: list[tuple[int, str, str]] = []
    spans = {each["key"]: each.get("read", []) for each in stored}
    length = len(next(iter(spans), ""))
    for call in calls:
        reply, messages = _reply(call), call.identity.messages
        parts = list(_paragraphs(messages))
        same = next((i for i, p in enumerate(parts) if before[i : i + 1] != [p]), len(parts))
        asked: dict[tuple[int, str], list[str]] = {}
        for turn, role, paragraph in parts[same:]:
            asked.setdefault((turn, role), []).append(paragraph)
        marks = [f"{reply.completion_tokens} tokens"]
        marks += ["cut off"] * reply.cut_off + ["refused"] * reply.refused
        marks += ["calls a tool"] * bool(reply.tool_calls)
        found.append(
            Exchange(
                call.identity.sample,
                call.identity.attempt,
                same > 0,
                [(role, "\n\n".join(texts)) for (_, role), texts in asked.items()],
                _pieces(reply.text, spans.get(call.identity.key[:length], [])),
                marks,
            )
        )
        before = list(_paragraphs([*messages, ("assistant", reply.text)]))
    return found


def _reply(call: Interaction) -> Reply:
    try:
        return call.reply()
    except CellFailed:
        return Reply("", refused=True)


def _paragraphs(messages: Sequence[tuple[str, str]]) -> Iterator[tuple[int, str, str]]:
    for turn, (role, text) in enumerate(messages):
        yield from ((turn, role, paragraph) for paragraph in text.split("\n\n"))


def _pieces(text: str, spans: Sequence[Sequence[int]]) -> list[Piece]:
    pieces, done = [], 0
    for start, end in sorted((start, end) for start, end in spans):
        pieces += [(text[done:start], False), (text[max(start, done) : end], True)]
        done = max(done, end)
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]


@dataclass
class CassetteLibrary:
    """Finds the replies behind records. It holds one benchmark's cassettes at a time."""

    roots: Sequence[Path]
    submissions: Mapping[str, Path]
    """Each one's folder of cassettes, by name."""
    _benchmark: str = ""
    _folders: dict[Path, dict[Path, Interactions]] = field(default_factory=dict)

    def conversation(self, record: Record) -> Conversation:
        if not record["model"] or not record["usage"]["calls"]:
            return Conversation()
        if "bank_calls" in record["stamp"] and not record.get("calls"):
            return Conversation()
        if is_simulated(record["model"]):
            return Conversation(caution="The simulated expert's replies are never stored.")
        try:
            own, others = self._cassettes(record, record["model"])
        except InputError as error:
            return Conversation(caution=str(error))
        if stored := record.get("calls"):
            length = len(stored[0]["key"])
            held = {k[:length]: c for each in reversed([*own, *others]) for k, c in each.items()}
            calls = [held[each["key"]] for each in stored if each["key"] in held]
        else:
            calls = sorted(own[0].values(), key=_likely_order) if own else []
        return Conversation(exchanges(calls, stored or ()), _caution(record, calls))

    def _cassettes(
        self, record: Record, model: str
    ) -> tuple[list[Interactions], list[Interactions]]:
        """The cell's own, and those beside it, from which it may have taken replies too."""
        if self._benchmark != record["benchmark"]:
            self._benchmark, self._folders = record["benchmark"], {}
        submitted = self.submissions.get(record.get("submission", record["method"]))
        own: list[Interactions] = []
        others: list[Interactions] = []
        for root in filter(None, [submitted, *self.roots]):
            file = cassette_path(root, model, record["benchmark"], Cell.of(record).name)
            if file.parent not in self._folders:
                paths = cassettes_in(file.parent)
                self._folders[file.parent] = {path: read_cassette(path) for path in paths}
            for path, cassette in self._folders[file.parent].items():
                (own if path == file else others).append(cassette)
        return own, others


def _likely_order(call: Interaction) -> tuple[int, str, int, int]:
    """Later prompts quote earlier replies, so they tend to be longer."""
    return (
        len(call.identity.prompt),
        call.identity.prompt,
        call.identity.sample,
        call.identity.attempt,
    )


def _caution(record: Record, calls: Sequence[Interaction]) -> str:
    if not calls:
        return "The replies were not found; name their folder with `harness report --cassettes`."
    if replies_sha256(calls) != record["stamp"].get("replies_sha256"):
        return "These cassettes do not hold exactly the replies that this run used."
    if "calls" not in record:
        return (
            "This record does not keep the order of its calls, so the shortest prompts come first."
        )
    return ""
