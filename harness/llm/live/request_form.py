"""The form in which a call is sent, which gives way where a service refuses it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from harness.llm.call import TOKEN_FIELDS, Json
from harness.llm.identity import Identity

_LEAST_LIMIT, _MOST_RIVALS = 16, 5


@dataclass(frozen=True)
class RequestForm:
    token_field: str = TOKEN_FIELDS[0]
    """Ollama silently ignores the newer field, so the older one is tried first."""
    without_temperature: bool = False
    raises_limit: bool = False
    caps_rivals: bool = False
    without_logprobs: bool = False

    def of(self, identity: Identity) -> dict[str, Json]:
        request: dict[str, Json] = {
            "model": identity.model,
            "messages": identity.sent_messages,
            self.token_field: max(identity.max_tokens, _LEAST_LIMIT * self.raises_limit),
            "temperature": None if self.without_temperature else identity.temperature,
            **identity.options,
        }
        if self.caps_rivals and isinstance(rivals := request.get("top_logprobs"), int):
            request["top_logprobs"] = min(rivals, _MOST_RIVALS)
        if self.without_logprobs:
            request["logprobs"] = request["top_logprobs"] = None
        return {name: value for name, value in request.items() if value is not None}

    def concessions(self, identity: Identity, *, keep_logprobs: bool) -> Iterator[RequestForm]:
        """Each other form of a call that a service might take, the least changed first.

        Services word such refusals in too many ways to read, so the forms are simply tried.
        """
        milder = [
            replace(self, **dict.fromkeys(names, True))  # type: ignore[arg-type]
            for size in range(3)
            for names in combinations(("raises_limit", "caps_rivals"), size)
        ]
        bare = [] if keep_logprobs else [replace(each, without_logprobs=True) for each in milder]
        seen = [self.of(identity)]
        for form in (*milder, *bare):
            if (request := form.of(identity)) not in seen:
                seen.append(request)
                yield form
