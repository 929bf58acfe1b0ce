"""Count what a recording spends, and stop it before it passes a limit."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from harness.chat.identity import Identity
from harness.chat.responses import Flaw, billed_tokens
from harness.errors import InputError, RunStopped
from harness.llm.interaction import Interaction
from harness.llm.live.prices import find_price
from harness.llm.settings import LiveSettings

_TOKENS_AROUND_A_MESSAGE = 64


class Budget:
    def __init__(self, model: str, settings: LiveSettings) -> None:
        self.price = find_price(model, settings.prices)
        if settings.max_cost is not None and self.price is None:
            raise InputError(
                f"`max_cost` needs a price for {model!r}; give one in a file with `prices`, "
                "or limit the run with `max_calls`."
            )
        self.calls = self.prompt_tokens = self.completion_tokens = 0
        self.cost = 0.0
        """What the stored replies cost. One without a token count is charged at its most."""
        self._settings = settings
        self._maybe_billed = 0.0
        self._dearest_surprise = 0.0
        """The cost of the dearest reply that passed its bound, as unlimited thinking can."""
        self._has_seen_a_bill = False
        self._in_flight: list[Identity] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, identity: Identity) -> Iterator[None]:
        """Hold the most that a call can cost while it is in flight."""
        with self._changed:
            # Calls in flight mostly cost less than they hold, so wait before giving up.
            while (limit := self._limit_passed(identity)) or self._awaits_first_bill():
                if limit and not self._in_flight:
                    raise self._stopped(limit, identity)
                self._changed.wait()
            self._in_flight.append(identity)
        try:
            yield
        finally:
            with self._changed:
                self._in_flight.remove(identity)
                self._changed.notify_all()

    def charge(self, interaction: Interaction) -> None:
        identity, completion = interaction.identity, interaction.completion
        with self._changed:
            self.calls += 1
            if completion is not None:
                read, written = billed_tokens(completion)
                self.prompt_tokens += read
                self.completion_tokens += written
                counted = self.price.of_completion(completion) if self.price else 0
                if counted > self._bound(identity):
                    self._dearest_surprise = max(self._dearest_surprise, counted)
                self.cost += counted or self._most(identity)
                self._has_seen_a_bill = True
            elif interaction.flaw is Flaw.NO_ROOM:
                self.cost += self._most(identity)

    def charge_lost_reply(self, identity: Identity) -> None:
        """A reply that timed out, was dropped or was broken off may still be billed."""
        with self._changed:
            self._maybe_billed += self._most(identity)
            if limit := self._limit_passed(None):
                raise self._stopped(limit, identity)

    @property
    def most_spent(self) -> float:
        """With the replies that were lost after they were asked for."""
        return self.cost + self._maybe_billed

    def summary(self) -> str:
        tokens = self.prompt_tokens + self.completion_tokens
        cost = f", ${self.cost:.4f}" if self.price else ""
        return f"{self.calls:,} new calls, {tokens:,} tokens{cost}"

    def _awaits_first_bill(self) -> bool:
        """Only a bill shows whether the service keeps to the token limit."""
        is_capped = self._settings.max_cost is not None
        return is_capped and bool(self._in_flight) and not self._has_seen_a_bill

    def _bound(self, identity: Identity) -> float:
        if self.price is None:
            return 0.0
        extras = [each for each in (identity.options, identity.whole_messages) if each]
        text = identity.prompt + "".join(map(json.dumps, extras))
        # No token is shorter than a byte.
        read = len(text.encode(errors="replace")) + _TOKENS_AROUND_A_MESSAGE * len(
            identity.messages
        )
        return self.price.of(read, identity.max_tokens, cached_anew=read)

    def _most(self, identity: Identity) -> float:
        return max(self._bound(identity), 2 * self._dearest_surprise)

    def _limit_passed(self, another: Identity | None) -> str | None:
        calls, cost = self._settings.max_calls, self._settings.max_cost
        flying = [*self._in_flight, another] if another else self._in_flight
        if another and calls is not None and self.calls + len(flying) > calls:
            return f"`max_calls={calls}`"
        if cost is not None and self.most_spent + sum(map(self._most, flying)) > cost:
            return f"`max_cost={cost:g}`"
        return None

    def _stopped(self, limit: str, identity: Identity) -> RunStopped:
        cap, most = self._settings.max_cost, self._most(identity)
        fix = "run this again to go on from the stored replies"
        if cap is not None and most > cap:
            fix = f"one call could cost ${most:.4f}, so raise `max_cost` or lower `max_tokens`"
        return RunStopped(f"Stopped at {limit} after {self.summary()}; {fix}.")
