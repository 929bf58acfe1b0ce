"""Count what a recording spends, and stop it before it passes a limit."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from harness.errors import InputError, RunStopped
from harness.llm.interaction import Identity, Interaction
from harness.llm.live.prices import find_price
from harness.llm.settings import LiveSettings

_TOKENS_AROUND_A_PROMPT = 64


class Budget:
    def __init__(self, model: str, settings: LiveSettings) -> None:
        self.price = find_price(model, settings.prices)
        if settings.max_cost is not None and self.price is None:
            raise InputError(
                f"--max-cost needs a price for {model!r}; give one in a file with --prices, "
                "or limit the run with --max-calls."
            )
        self.calls = self.prompt_tokens = self.completion_tokens = 0
        self.cost = 0.0
        """What the stored replies cost. One without a token count is charged at its most."""
        self._settings = settings
        self._maybe_billed = 0.0
        self._in_flight: list[float] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, identity: Identity) -> Iterator[None]:
        """Hold the most that a call can cost while it is in flight."""
        most = self._most(identity)
        with self._changed:
            # Calls in flight mostly cost less than they hold, so wait before giving up.
            while limit := self._limit_passed(most, more_calls=1):
                if not self._in_flight:
                    raise self._stopped(limit)
                self._changed.wait()
            self._in_flight.append(most)
        try:
            yield
        finally:
            with self._changed:
                self._in_flight.remove(most)
                self._changed.notify_all()

    def charge(self, interaction: Interaction) -> None:
        reply = interaction.reply() if interaction.completion else None
        with self._changed:
            self.calls += 1
            if reply is not None:
                tokens = reply.prompt_tokens, reply.completion_tokens
                self.prompt_tokens += tokens[0]
                self.completion_tokens += tokens[1]
                counted = self.price and any(tokens) and self.price.of(*tokens)
                self.cost += counted or self._most(interaction.identity)

    def charge_lost_reply(self, identity: Identity) -> None:
        """A reply that timed out or was dropped may still be billed."""
        with self._changed:
            self._maybe_billed += self._most(identity)
            if limit := self._limit_passed(0, more_calls=0):
                raise self._stopped(limit)

    def summary(self) -> str:
        tokens = self.prompt_tokens + self.completion_tokens
        cost = f", ${self.cost:.4f}" if self.price else ""
        return f"{self.calls:,} new calls, {tokens:,} tokens{cost}"

    def _most(self, identity: Identity) -> float:
        # No token is shorter than a byte.
        tokens = len(identity.prompt.encode(errors="replace")) + _TOKENS_AROUND_A_PROMPT
        return self.price.of(tokens, identity.max_tokens) if self.price else 0.0

    def _limit_passed(self, more_cost: float, more_calls: int) -> str | None:
        calls, cost = self._settings.max_calls, self._settings.max_cost
        if calls is not None and self.calls + len(self._in_flight) + more_calls > calls:
            return f"--max-calls {calls}" if more_calls else None
        held = self.cost + self._maybe_billed + sum(self._in_flight)
        return f"--max-cost {cost:g}" if cost is not None and held + more_cost > cost else None

    def _stopped(self, limit: str) -> RunStopped:
        return RunStopped(
            f"Stopped at {limit} after {self.summary()}; run the command again to go on from "
            "the stored replies."
        )
