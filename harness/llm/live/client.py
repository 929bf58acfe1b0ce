"""The live client. It is the one layer that retries, and it learns a server's habits."""

from __future__ import annotations

import json
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import openai

from harness.errors import RunStopped, ServiceError
from harness.llm.call import TOKEN_FIELDS
from harness.llm.identity import Identity
from harness.llm.interaction import Interaction
from harness.llm.live.endpoint import Endpoint
from harness.llm.live.faults import Fault, classify, retry_after, server_message
from harness.llm.responses import completion_in
from harness.llm.settings import LiveSettings

_LONGEST_BACKOFF = 60
_LONGEST_RETRY_AFTER = 300
_SECONDS_TO_CONNECT = 10
_RETRIES_BEFORE_FIRST_CONTACT = 2
_HEADERS_FOR_ANYONE = {"host", "accept", "accept-encoding", "content-length", "content-type"}
# The library reads the last one back, to know that the response is wanted unparsed.
_HEADERS_FOR_ANYONE |= {"user-agent", "connection", "x-stainless-raw-response"}


@dataclass(frozen=True)
class _Response:
    status: int
    """0 if none came."""
    body: str
    wait: float = 0
    unreachable: bool = False


class Client:
    def __init__(self, endpoint: Endpoint, settings: LiveSettings, stop: threading.Event) -> None:
        self._endpoint, self._settings, self._stop = endpoint, settings, stop
        # Ollama silently ignores the newer field, so the older one is tried first.
        self._token_field = settings.token_field or TOKEN_FIELDS[0]
        self._send_temperature = True
        self._send_logprobs = True
        self._has_answered = False
        self._openai = openai.OpenAI(
            api_key="set-on-each-request",
            base_url=endpoint.url,
            default_query=endpoint.query,
            max_retries=0,
            timeout=openai.Timeout(settings.timeout or None, connect=_SECONDS_TO_CONNECT),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not endpoint.is_loopback,
                event_hooks={"request": [self._set_headers]},
            ),
        )
        # The library imports on first use, which is not safe from many threads at once.
        self._create = self._openai.chat.completions.with_raw_response.create

    def close(self) -> None:
        self._openai.close()

    def fetch(self, identity: Identity, on_lost_reply: Callable[[], None]) -> Interaction:
        """`on_lost_reply` is called before retrying a request that may have been billed."""
        self._endpoint.require_key()
        faults = 0
        tried_fields: set[str] = set()
        while True:
            if self._stop.is_set():
                raise RunStopped("The run was stopped.")
            request = self._request(identity)
            response = self._send(request)
            if response.status == 200 and completion_in(response.body):
                return self._stored(identity, request, 200, self._endpoint.scrub_reply, response)
            fault = classify(response.status, response.body) if response.status else Fault.PASSING
            field = next(name for name in TOKEN_FIELDS if name in request)
            if fault is Fault.REFUSED:
                status = response.status if response.status in list(HTTPStatus) else 400
                return self._stored(identity, request, status, self._endpoint.scrub, response)
            if fault is Fault.TOKEN_FIELD and not self._settings.token_field and not tried_fields:
                tried_fields.add(field)
                [self._token_field] = set(TOKEN_FIELDS) - tried_fields
            elif fault is Fault.TEMPERATURE and self._may_drop_temperature(request):
                self._send_temperature = False
            elif (
                response.status in (400, 403, 422)
                and "logprobs" in request
                and "logprobs" in response.body.lower()
            ):
                self._send_logprobs = False
            elif fault is Fault.PASSING and self._may_retry(response, faults):
                if response.status in (0, 200) and not response.unreachable:
                    on_lost_reply()
                backoff = min(_LONGEST_BACKOFF, self._settings.first_backoff * 2**faults)
                self._stop.wait(max(response.wait, backoff * random.uniform(0.5, 1)))
                faults += 1
            else:
                raise ServiceError(self._explain(fault, identity.model, response, faults + 1))

    def _may_drop_temperature(self, request: dict[str, Any]) -> bool:
        return "temperature" in request and self._settings.temperature is None

    def _may_retry(self, response: _Response, faults: int) -> bool:
        # A mistyped address should not take minutes to find out.
        doubtful = response.unreachable and not self._has_answered
        most = min(self._settings.retries, _RETRIES_BEFORE_FIRST_CONTACT if doubtful else 1000)
        return faults < most and response.wait <= _LONGEST_RETRY_AFTER

    def _request(self, identity: Identity) -> dict[str, Any]:
        request: dict[str, Any] = {
            "model": identity.model,
            "messages": identity.sent_messages,
            self._token_field: identity.max_tokens,
        }
        if identity.temperature is not None and self._send_temperature:
            request["temperature"] = identity.temperature
        left_out = () if self._send_logprobs else ("logprobs", "top_logprobs")
        return request | {k: each for k, each in identity.options.items() if k not in left_out}

    def _send(self, request: dict[str, Any]) -> _Response:
        try:
            raw = self._create(
                model=request["model"], messages=[], extra_body=request
            ).http_response
        except openai.APIStatusError as error:
            raw = error.response
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            unreachable = type(cause).__name__ in ("ConnectError", "ConnectTimeout")
            return _Response(0, f"{type(cause).__name__}: {cause}", unreachable=unreachable)
        self._has_answered = True
        body = raw.content.decode("utf-8-sig", errors="replace")
        return _Response(raw.status_code, body, retry_after(raw.headers))

    def _set_headers(self, request: Any) -> None:
        """The library adds ids and headers from `OPENAI_*` variables, whatever the address."""
        for name in list(request.headers):
            foreign = not self._endpoint.is_openai and name.lower() not in _HEADERS_FOR_ANYONE
            if foreign or name.lower() == "authorization":
                del request.headers[name]
        if self._endpoint.authorization:
            request.headers["authorization"] = self._endpoint.authorization

    def _stored(
        self,
        identity: Identity,
        request: dict[str, Any],
        status: int,
        scrub: Callable[[str], str],
        response: _Response,
    ) -> Interaction:
        uri = f"{self._endpoint.shown}/chat/completions"
        return Interaction(identity, uri, json.dumps(request), status, scrub(response.body))

    def _explain(self, fault: Fault, model: str, response: _Response, tries: int) -> str:
        endpoint = self._endpoint
        said = server_message(endpoint.scrub(response.body))
        detail = f"HTTP {response.status}: {said}" if response.status else said
        key_fix = (
            f"set {endpoint.key_variable} to a valid key"
            if endpoint.key_variable
            else "put its key in a variable and name that with --api-key-env"
        )
        cause, fix = {
            Fault.KEY: ("refused access", key_fix),
            Fault.QUOTA: ("says that the quota is used up", "add credit and run this again"),
            Fault.MODEL: (f"does not offer the model {model!r}", "check --model"),
            Fault.ADDRESS: ("has no chat endpoint", "check --base-url, which mostly ends in /v1"),
            Fault.TOKEN_FIELD: ("refused the token limit", "change or leave out --token-field"),
            Fault.TEMPERATURE: ("refused the temperature", "use --temperature none"),
            Fault.PASSING: (
                f"gave no completion in {tries} {'try' if tries == 1 else 'tries'}",
                "check --base-url and the server, then run this again to resume",
            ),
            Fault.OTHER: ("refused the request", "check the model's settings"),
        }[fault]
        return f"{endpoint.shown} {cause} ({detail}); {fix}."
