"""The ways in which a request can give way to a service's bounds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from harness.chat.call import TOKEN_FIELDS, Json
from harness.chat.identity import Identity

_LEAST_LIMIT, _MOST_RIVALS = 16, 5


@dataclass(frozen=True)
class Concessions:
    drops_schema: bool = False
    drops_logprobs: bool = False
    caps_rivals: bool = False
    raises_limit: bool = False

    def request(
        self, identity: Identity, token_field: str = TOKEN_FIELDS[0], with_temperature: bool = True
    ) -> dict[str, Json]:
        request: dict[str, Json] = {
            "model": identity.model,
            "messages": identity.sent_messages,
            token_field: max(identity.max_tokens, _LEAST_LIMIT * self.raises_limit),
            "temperature": identity.temperature if with_temperature else None,
            **identity.options,
        }
        if self.caps_rivals and isinstance(rivals := request.get("top_logprobs"), int):
            request["top_logprobs"] = min(rivals, _MOST_RIVALS)
        if self.drops_schema and identity.describes_its_schema:
            request["response_format"] = None
        if self.drops_logprobs:
            request["logprobs"] = request["top_logprobs"] = None
        return {name: value for name, value in request.items() if value is not None}

    def further(self, identity: Identity, *, keep_logprobs: bool) -> Iterator[Concessions]:
        """Each wider set that would change this call, the mildest first.

        Services word such refusals in too many ways to read, so the sets are simply tried.
        """
        seen = [self.request(identity)]
        drops = self.drops_logprobs, self.drops_logprobs or not keep_logprobs
        schema = self.drops_schema, True
        for chosen in product(schema, drops, (self.caps_rivals, True), (self.raises_limit, True)):
            if (request := Concessions(*chosen).request(identity)) not in seen:
                seen.append(request)
                yield Concessions(*chosen)
