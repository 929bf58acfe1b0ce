"""One pace for all the calls to a service, set by its headers and by its refusals."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

from harness.errors import RunStopped
from harness.llm.live.rate_headers import Allowance

LONGEST_WAIT = 300
"""Seconds. A limit that takes longer to reset is not waited for."""
LONGEST_BACKOFF = 60
# These settle where one call in twenty is refused.
_WIDENING, _NARROWING = 1.5, 0.98
# A wider gap would make a run crawl on a service that refuses some calls at any pace.
_FIRST_GAP, _WIDEST_GAP = 0.01, 1.0
_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True)
class Turn:
    """A request's place among all that were sent."""

    number: int
    spent: Mapping[str, int]
    """The requests and tokens of all up to this one."""


@dataclass
class _Ceiling:
    """How far the running total of requests, or of tokens, may go before the next reset."""

    total: float
    resets_at: float
    stated: Allowance


class Pace:
    """A request waits until the stated allowances have room for it.

    A service may state none, or not the one that binds. So a refusal also pauses every call, and
    widens the gap between them, which then narrows with each reply.
    """

    def __init__(self, first_backoff: float, stop: threading.Event) -> None:
        self._first_backoff, self._stop = first_backoff, stop
        self._last = Turn(0, {"requests": 0, "tokens": 0})
        self._ceilings: dict[str, _Ceiling] = {}
        self._stated_by = self._paused_after = 0
        self._next_at = -math.inf
        self._gap = 0.0
        self._probe: Turn | None = None
        self._changed = threading.Condition()
        self.pauses = 0
        """How many there have been since the last reply."""

    def wait_for_turn(self, tokens: int) -> Turn:
        """Each turn must be followed by one of `note_reply`, `note_refusal` and `note_fault`."""
        need = {"requests": 1, "tokens": tokens}
        with self._changed:
            while not self._stop.is_set() and (seconds := self._seconds_to_wait(need)) > 0:
                self._changed.wait(min(seconds, _SECONDS_BETWEEN_LOOKS))
            if self._stop.is_set():
                raise RunStopped("The run was stopped.")
            now, spent = time.monotonic(), self._last.spent
            for unit, ceiling in self._ceilings.items():
                if now >= ceiling.resets_at:
                    ceiling.total = spent[unit] + (ceiling.stated.whole or math.inf)
                    ceiling.resets_at = now + ceiling.stated.seconds_to_reset
            self._last = Turn(self._last.number + 1, {u: spent[u] + need[u] for u in need})
            self._next_at = now + self._gap
            # After a pause one request goes alone, to find out whether the limit has passed.
            self._probe = self._last if self.pauses else None
            return self._last

    def note_reply(self, turn: Turn, allowances: Mapping[str, Allowance]) -> None:
        with self._changed:
            self._gap *= _NARROWING
            if turn.number > self._paused_after:
                self.pauses = 0
            self._end(turn, allowances)

    def note_refusal(
        self, turn: Turn, allowances: Mapping[str, Allowance], asked_wait: float
    ) -> float:
        """Returns the seconds of the pause, or 0 if an earlier refusal's pause covers this one."""
        with self._changed:
            self._end(turn, allowances)
            if turn.number <= self._paused_after:
                return 0
            backoff = min(LONGEST_BACKOFF, self._first_backoff * 2 ** min(self.pauses, 64))
            # The server's word is taken once. If that wait was not enough, ours grows.
            pause = max(asked_wait, backoff) if self.pauses else asked_wait or backoff
            if not self.pauses:
                self._gap = min(max(_WIDENING * self._gap, _FIRST_GAP), _WIDEST_GAP)
            self.pauses += 1
            self._paused_after, self._next_at = self._last.number, time.monotonic() + pause
            return pause

    def note_fault(self, turn: Turn) -> None:
        with self._changed:
            self._end(turn, {})

    def _seconds_to_wait(self, need: Mapping[str, int]) -> float:
        if self._probe:
            return math.inf
        now, spent = time.monotonic(), self._last.spent
        resets = [
            ceiling.resets_at - now
            for unit, ceiling in self._ceilings.items()
            if spent[unit] + need[unit] > ceiling.total
        ]
        # At a longer limit the request is sent, as only the refusal says what kind of limit it is.
        return max([self._next_at - now, *(each for each in resets if each <= LONGEST_WAIT)])

    def _end(self, turn: Turn, allowances: Mapping[str, Allowance]) -> None:
        if turn is self._probe:
            self._probe = None
        # Replies overtake each other, and the latest request has seen the latest allowance.
        if allowances and turn.number > self._stated_by:
            self._stated_by, now = turn.number, time.monotonic()
            self._ceilings = {
                unit: _Ceiling(turn.spent[unit] + each.left, now + each.seconds_to_reset, each)
                for unit, each in allowances.items()
            }
        self._changed.notify_all()
