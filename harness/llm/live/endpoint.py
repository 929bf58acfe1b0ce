"""Which address is called, which key may go there, and how secrets are kept out of text."""

import base64
import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from harness.errors import InputError, ServiceError

OPENAI = "https://api.openai.com/v1"
HIDDEN = "REDACTED"

_OWN_KEYS = {
    "https://api.openai.com": "OPENAI_API_KEY",
    "https://openrouter.ai": "OPENROUTER_API_KEY",
}
_PAIRED_KEYS = {
    "OPENAI_BASE_URL": "OPENAI_API_KEY",
    "AZURE_OPENAI_ENDPOINT": "AZURE_OPENAI_API_KEY",
}
_LOOKS_SECRET = re.compile(r"\b(?:sk|org|proj)[-_][\w*.-]{8,}")
_SHORTEST_SECRET_IN_A_PATH = 16
# Unlike a name, a token has a long run of letters and digits, or is a UUID.
_LOOKS_RANDOM = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}|[a-f\d]{8}-[a-f\d-]{27}", re.I)
_NAMES_A_SECRET = re.compile(r"key|token|secret|sig|code|pass|auth", re.IGNORECASE)
# A dummy key such as "ollama" may be an ordinary word of a reply.
_SHORTEST_SECRET_IN_A_REPLY = 12


@dataclass(frozen=True)
class Endpoint:
    shown: str
    """The address without credentials: the only form that is stored or printed."""
    url: str = field(repr=False)
    query: Mapping[str, str] = field(repr=False)
    authorization: str | None = field(repr=False)
    key_variable: str | None
    is_openai: bool
    """Whether the `OPENAI_*` variables, such as the organisation, are meant for this address."""
    is_loopback: bool
    is_named: bool
    """False if it is OpenAI's only because the user named none."""
    secrets: tuple[str, ...] = field(repr=False)
    doubtful: frozenset[str] = field(default=frozenset(), repr=False)
    """Those of the secrets that may be mere names. They are not looked for in a reply."""

    def scrub(self, text: str) -> str:
        """An error's text, without any credential."""
        for secret in self.secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
        return _LOOKS_SECRET.sub(HIDDEN, self.scrub_reply(text))

    def scrub_reply(self, text: str) -> str:
        for secret in self.secrets:
            if len(secret) >= _SHORTEST_SECRET_IN_A_REPLY and secret not in self.doubtful:
                text = text.replace(secret, HIDDEN)
        return text

    def require_key(self) -> None:
        if self.key_variable and not self.authorization and _origin(self.url) in _OWN_KEYS:
            raise ServiceError(
                f"{self.shown} needs a key; set {self.key_variable}, or name another server "
                "with `base_url`."
            )


def resolve_endpoint(
    base_url: str | None, api_key_env: str | None = None, environ: Mapping[str, str] = os.environ
) -> Endpoint:
    named = base_url or environ.get("OPENAI_BASE_URL")
    address = (named or OPENAI).strip()
    if (origin := _origin(address)) is None:
        raise InputError("`base_url` must be an address such as http://127.0.0.1:8000/v1.")
    parts = urlsplit(address)
    meant_for = _OWN_KEYS | {
        _origin(environ.get(place, "")) or place: key for place, key in _PAIRED_KEYS.items()
    }
    # A key that is paired with another address is not OpenAI's.
    if _origin(environ.get("OPENAI_BASE_URL") or OPENAI) != _origin(OPENAI):
        del meant_for["https://api.openai.com"]
    variable = api_key_env or meant_for.get(origin)
    key = environ.get(variable or "", "").strip()
    if api_key_env and not key:
        # Its value is not repeated, in case the key itself was given by mistake.
        raise ServiceError("The variable that `api_key_env` names is not set; export it first.")
    if not (key.isascii() and key.isprintable()):
        raise ServiceError(f"{variable} holds characters that no key has; copy the key again.")

    login = [unquote(parts.username or ""), unquote(parts.password or "")]
    basic = base64.b64encode(":".join(login).encode()).decode() if any(login) else ""
    path = shown_path = parts.path.rstrip("/").removesuffix("/chat/completions")
    tokens = [
        part
        for before, part in pairwise(path.split("/"))
        if len(part) >= _SHORTEST_SECRET_IN_A_PATH and before != "deployments"
    ]
    for token in tokens:
        shown_path = shown_path.replace(token, HIDDEN)
    query = dict(parse_qsl(parts.query))
    certain = {key, basic, login[1] or login[0]}
    certain |= {value for name, value in query.items() if _NAMES_A_SECRET.search(name)}
    certain |= {environ.get(name, "") for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID")}
    possible = {login[0], *tokens, *(query[name] for name in query if name != "api-version")}
    certain |= {
        each for each in possible if _LOOKS_RANDOM.search(each) or _LOOKS_SECRET.match(each)
    }
    secrets = certain | possible | {quote(secret, safe="") for secret in certain | possible}
    return Endpoint(
        shown=origin + shown_path,
        url=origin + path,
        query=query,
        authorization=f"Basic {basic}" if basic else f"Bearer {key}" if key else None,
        key_variable=variable,
        is_openai=meant_for.get(origin) == "OPENAI_API_KEY",
        is_loopback=_is_loopback(parts.hostname or ""),
        is_named=bool(named),
        secrets=tuple(sorted(filter(None, secrets), key=len, reverse=True)),
        doubtful=frozenset(possible - certain),
    )


def _origin(address: str) -> str | None:
    try:
        parts = urlsplit(address.strip())
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not host:
        return None
    usual = port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{'' if usual else f':{port}'}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
