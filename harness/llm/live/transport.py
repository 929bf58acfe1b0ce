"""Send one request, with only the headers that its address may see, and within a deadline."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

import httpx2
import openai

from harness.chat.call import Json
from harness.errors import InputError
from harness.llm.live.endpoint import Endpoint
from harness.llm.live.rate_headers import Allowance, allowances, retry_after

_SECONDS_TO_CONNECT = 10
_HEADERS_FOR_ANYONE = {"host", "accept", "accept-encoding", "content-length", "content-type"}
# The library reads the last one back, to know that the response is wanted unparsed.
_HEADERS_FOR_ANYONE |= {"user-agent", "connection", "x-stainless-raw-response"}


@dataclass(frozen=True)
class Received:
    status: int
    """0 if no response came. `body` then says why."""
    body: str
    wait: float = 0
    allowances: Mapping[str, Allowance] = field(default_factory=dict)
    unreachable: bool = False
    timed_out: bool = False


class Transport:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._endpoint, self._timeout = endpoint, timeout
        self._openai = openai.OpenAI(
            api_key="set-on-each-request",
            base_url=endpoint.url,
            default_query=endpoint.query,
            max_retries=0,
            timeout=openai.Timeout(timeout or None, connect=_SECONDS_TO_CONNECT),
            http_client=self._http_client(),
        )
        # The library imports on first use, which is not safe from many threads at once.
        create = self._openai.chat.completions.with_raw_response.create
        self._create = partial(create, model="", messages=[])

    def close(self) -> None:
        self._openai.close()

    def send(self, request: Mapping[str, Json]) -> Received:
        try:
            raw = self._create(extra_body=request).http_response
        except openai.APIStatusError as error:
            raw = error.response
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            if isinstance(cause, httpx2.ReadTimeout):
                return Received(0, f"no whole reply within {self._timeout:g} s", timed_out=True)
            unreachable = httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError
            reason = f"{type(cause).__name__}: {cause}"
            return Received(0, reason, unreachable=isinstance(cause, unreachable))
        body = raw.content.decode("utf-8-sig", errors="replace")
        wait = retry_after(raw.headers, body if raw.is_error else "")
        return Received(raw.status_code, body, wait, allowances(raw.headers))

    def _http_client(self) -> httpx2.Client:
        try:
            return openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not self._endpoint.is_loopback,
                event_hooks={"request": [self._before], "response": [self._limit_the_wait]},
            )
        except OSError as error:
            raise InputError(
                f"The certificates that {_set_among('SSL_CERT_FILE', 'SSL_CERT_DIR')} names cannot "
                f"be loaded ({error.strerror}); point it at a PEM file, or unset it."
            ) from None
        # A proxy's address may hold a password, so the library's own words are not repeated.
        except ImportError:
            fix = "is a SOCKS proxy; run `pip install socksio`"
        except (ValueError, httpx2.InvalidURL):
            fix = "cannot be used; give an http://, https:// or socks5:// address"
        names = _set_among("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")
        raise InputError(f"The proxy setting in {names} {fix}, or unset it.")

    def _before(self, request: httpx2.Request) -> None:
        request.extensions["deadline"] = time.monotonic() + (self._timeout or math.inf)
        # The library adds ids and headers from `OPENAI_*` variables, whatever the address.
        for name in list(request.headers):
            foreign = not self._endpoint.is_openai and name.lower() not in _HEADERS_FOR_ANYONE
            if foreign or name.lower() == "authorization":
                del request.headers[name]
        if self._endpoint.authorization:
            request.headers["authorization"] = self._endpoint.authorization

    def _limit_the_wait(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _Punctual(response.stream, response.request.extensions["deadline"])


class _Punctual(httpx2.SyncByteStream):
    """The library's time-out starts again with each byte, and some gateways trickle spaces."""

    def __init__(self, stream: httpx2.SyncByteStream, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def __iter__(self) -> Iterator[bytes]:
        is_late = False
        for chunk in self._stream:
            # A reply that ends with its first late chunk is paid for, and so is kept.
            if is_late:
                raise httpx2.ReadTimeout("The deadline has passed.")
            is_late = time.monotonic() > self._deadline
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _set_among(*names: str) -> str:
    found = [name for name, value in os.environ.items() if value and name.upper() in names]
    return " or ".join(found) or "the system"
