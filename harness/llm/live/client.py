"""The live client. It is the one layer that retries, and it learns a server's habits."""

from __future__ import annotations

import json
import math
import random
import threading
import time
from collections.abc import Callable
from http import HTTPStatus

from harness.errors import RunStopped, ServiceError
from harness.llm.call import TOKEN_FIELDS, Json
from harness.llm.identity import Identity
from harness.llm.interaction import Interaction
from harness.llm.live.endpoint import Endpoint
from harness.llm.live.explaining import explain, quoted
from harness.llm.live.faults import Fault, classify
from harness.llm.live.transport import Received, Transport
from harness.llm.responses import INTERRUPTED, completion_in, finish_reason
from harness.llm.settings import LiveSettings

_LONGEST_BACKOFF = 60
_LONGEST_RETRY_AFTER = 300
_RETRIES_BEFORE_FIRST_CONTACT = 2
_SECONDS_BETWEEN_NOTICES = 15


class Client:
    def __init__(self, endpoint: Endpoint, settings: LiveSettings, stop: threading.Event) -> None:
        self._endpoint, self._settings, self._stop = endpoint, settings, stop
        # Ollama silently ignores the newer field, so the older one is tried first.
        self._token_field = settings.token_field or TOKEN_FIELDS[0]
        self._refused_fields: set[str] = set()
        self._has_answered = False
        self._quiet_until = -math.inf
        self._transport = Transport(endpoint, settings.timeout)

    def close(self) -> None:
        self._transport.close()

    def fetch(self, identity: Identity, on_lost_reply: Callable[[], None]) -> Interaction:
        """`on_lost_reply` is called before retrying a request that may have been billed."""
        self._endpoint.require_key()
        faults = 0
        answered: set[Fault] = set()
        while True:
            if self._stop.is_set():
                raise RunStopped("The run was stopped.")
            request = self._request(identity)
            response = self._transport.send(request)
            self._has_answered |= bool(response.status)
            completion = completion_in(response.body) if response.status == 200 else None
            if completion and finish_reason(completion) not in INTERRUPTED:
                return self._stored(
                    identity, request, 200, self._endpoint.scrub_reply(response.body)
                )
            is_lost = bool(completion) or not response.status
            fault = Fault.PASSING if is_lost else classify(response.status, response.body)
            if fault is Fault.REFUSED:
                status = response.status if response.status in list(HTTPStatus) else 400
                return self._stored(identity, request, status, self._endpoint.scrub(response.body))
            if fault not in answered and self._adapt(fault, request):
                answered.add(fault)
            elif self._may_retry(fault, response, faults):
                if response.status in (0, 200) and not response.unreachable:
                    on_lost_reply()
                self._wait(response, faults)
                faults += 1
            else:
                raise ServiceError(explain(fault, self._endpoint, identity, response, faults + 1))

    def _adapt(self, fault: Fault, request: dict[str, Json]) -> bool:
        """Change later requests to suit the server, unless the user chose what it refuses."""
        settings = self._settings
        if fault is Fault.TOKEN_FIELD and not settings.token_field:
            [self._token_field] = set(TOKEN_FIELDS) - set(request)
        elif fault is Fault.TEMPERATURE and settings.temperature is None:
            self._refused_fields.add("temperature")
        elif fault is Fault.LOGPROBS and "logprobs" not in settings.options:
            self._refused_fields |= {"logprobs", "top_logprobs"}
        else:
            return False
        return True

    def _may_retry(self, fault: Fault, response: Received, faults: int) -> bool:
        # A day's limit may be a rolling one, in which case the server says how long to wait.
        passes = fault in (Fault.PASSING, Fault.RATE) or (
            fault is Fault.DAILY and response.wait > 0
        )
        # A mistyped address should not take minutes to find out.
        doubtful = response.unreachable and not self._has_answered
        most = min(self._settings.retries, _RETRIES_BEFORE_FIRST_CONTACT if doubtful else 1000)
        return passes and faults < most and response.wait <= _LONGEST_RETRY_AFTER

    def _wait(self, response: Received, faults: int) -> None:
        backoff = min(_LONGEST_BACKOFF, self._settings.first_backoff * 2**faults)
        seconds, now = max(response.wait, backoff * random.uniform(0.5, 1)), time.monotonic()
        # Many calls wait side by side, so a wait that ends about when a told one does is not told.
        if self._settings.notify and now + seconds > self._quiet_until:
            self._quiet_until = now + seconds + _SECONDS_BETWEEN_NOTICES
            self._settings.notify(
                f"Waiting {math.ceil(seconds)} s to try {self._endpoint.shown} again "
                f"({quoted(self._endpoint, response)}); retry {faults + 1}."
            )
        self._stop.wait(seconds)

    def _request(self, identity: Identity) -> dict[str, Json]:
        request: dict[str, Json] = {
            "model": identity.model,
            "messages": identity.sent_messages,
            self._token_field: identity.max_tokens,
            "temperature": identity.temperature,
            **identity.options,
        }
        wanted = (name for name, value in request.items() if value is not None)
        return {name: request[name] for name in wanted if name not in self._refused_fields}

    def _stored(
        self, identity: Identity, request: dict[str, Json], status: int, body: str
    ) -> Interaction:
        uri = f"{self._endpoint.shown}/chat/completions"
        return Interaction(identity, uri, json.dumps(request), status, body)
