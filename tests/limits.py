"""A service's rate limits, for the loopback server. Its minute can be as short as a test likes."""

import json
import math
import threading
import time
from collections import Counter

from tests.server import error, simulated_response


class Limits:
    """Use as `server.respond`. An allowance refills steadily or, with `in_steps`, each minute."""

    def __init__(
        self,
        *,
        requests=500,
        tokens=200_000,
        a_day=10_000,
        minute=60.0,
        stray_every=500,
        in_steps=False,
        headers=True,
        reply=simulated_response,
    ):
        self.whole = {"requests": requests, "tokens": tokens}
        self.a_day, self.minute, self.stray_every = a_day, minute, stray_every
        self.in_steps, self.headers, self.reply = in_steps, headers, reply
        self.statuses = Counter()
        self._left, self._counted_at = dict(self.whole), time.monotonic()
        self._today, self._lock = 0, threading.Lock()

    def next_day(self):
        self._today = 0

    @property
    def share_refused(self):
        return 1 - self.statuses[200] / self.statuses.total()

    def __call__(self, request):
        text = json.dumps(request["messages"])
        need = {"requests": 1, "tokens": max(request["max_tokens"], len(text) // 4)}
        with self._lock:
            self._refill()
            refusal = self._refusal(need)
            if not refusal:
                self._today += 1
                self._left = {unit: left - need[unit] for unit, left in self._left.items()}
            self.statuses[refusal[0] if refusal else 200] += 1
            stated = self._stated() if self.headers else {}
        status, body, headers = refusal or self.reply(request)
        return status, body, stated | headers

    def _refill(self):
        minutes = (time.monotonic() - self._counted_at) / self.minute
        minutes = math.floor(minutes) if self.in_steps else minutes
        self._counted_at += minutes * self.minute
        for unit, whole in self.whole.items():
            self._left[unit] = min(whole, self._left[unit] + minutes * whole)

    def _refusal(self, need):
        if (self.statuses.total() + 1) % self.stray_every == 0:
            return error(400, "We could not parse the JSON body of your request.")
        if self._today >= self.a_day:
            reset = {"x-ratelimit-remaining-requests": 0, "x-ratelimit-reset-requests": "23h10m0s"}
            return error(429, "Rate limit reached on requests per day (RPD).", reset)
        for unit in (unit for unit in need if need[unit] > self._left[unit]):
            return error(429, f"Rate limit reached on {unit} per min.", code="rate_limit_exceeded")
        return None

    def _stated(self):
        found = {}
        for unit, whole in self.whole.items():
            reset = self.minute * (1 - self._left[unit] / whole)
            if self.in_steps:
                reset = self._counted_at + self.minute - time.monotonic()
            found[f"x-ratelimit-limit-{unit}"] = whole
            found[f"x-ratelimit-remaining-{unit}"] = int(self._left[unit])
            found[f"x-ratelimit-reset-{unit}"] = f"{math.ceil(max(reset, 0) * 1000)}ms"
        return found
