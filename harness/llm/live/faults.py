"""What a response that is no completion means. Services say it in their own words, not in codes."""

import json
import re
from contextlib import suppress
from enum import Enum, auto

from harness.llm.interaction import is_filtered, wants_higher_limit

_LONGEST_MESSAGE = 400
_TOO_LONG = re.compile(
    r"context[_ ](?:length|size|window)|exceed_context|maximum context|max_model_len"
    r"|(?:prompt|input) is too long|too many (?:input )?tokens|string_above_max_length"
    r"|input token count.{0,20} exceeds|reduce the length of the messages|`inputs` tokens",
    re.IGNORECASE,
)
_CONTEXT_TOKENS = re.compile(r"(?:context length (?:is|of)|tokens` must be <=) (?:only )?(\d+)")
_PROMPT_TOKENS = re.compile(
    r"(\d+) (?:in the messages|in your prompt|input tokens|of text input"
    r"|tokens from the input|`inputs` tokens)"
)
_LIMIT_TOO_HIGH = re.compile(
    r"max_(?:completion_|new_)?tokens\b.{0,40}"
    r"(?:too large|less than|greater than|at most|exceed|valid range|must be <|\d > \d"
    r"|should be \[)",
    re.IGNORECASE,
)
_NO_QUOTA_CODE = re.compile(r"insufficient_quota|billing_(?:hard_limit|not_active)")
_NO_QUOTA = re.compile(
    r"insufficient (?:quota|credits|balance)|credit balance|available credits|credits are depleted"
    r"|spend(?:ing)? (?:limit|cap)|usage limits|key limit exceeded|budget has been exceeded"
    r"|have any credits",
    re.IGNORECASE,
)
_DAILY = re.compile(r"per[ _-]?(?:day|month|86400s)|\b(?:daily|monthly)\b", re.IGNORECASE)
_RATE = re.compile(r"tokens per|rate_limit", re.IGNORECASE)
_BAD_KEY = re.compile(
    r"api[ _-]?key.{0,12}(?:not valid|invalid|expired)|(?:incorrect|invalid|valid) api[ _-]?key",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|not a valid model|(?:invalid|unknown) model"
    r"|model\b.{0,200}\b(?:not found|does not exist|decommissioned)",
    re.IGNORECASE,
)
_ABOUT_A_SCHEMA = re.compile(r"response_format|json[_ ]schema|grammar", re.IGNORECASE)
_UNSUPPORTED = re.compile(
    r"unsupported|not support|unrecogni[sz]ed|unknown|not (?:permitted|allowed|enabled|available)"
    r"|extra|unexpected|deprecated|only the default|that support",
    re.IGNORECASE,
)


class Fault(Enum):
    PASSING = auto()
    RATE = auto()
    """A limit that passes within minutes."""
    DAILY = auto()
    """Any longer limit."""
    REFUSED = auto()
    """The prompt is too long, was filtered, or left no room to answer. That is stored."""
    TOKEN_FIELD = auto()
    TEMPERATURE = auto()
    LOGPROBS = auto()
    LIMIT_TOO_HIGH = auto()
    ABOVE_RATE = auto()
    """One request is larger than a whole minute's allowance, so it can never pass."""
    KEY = auto()
    FORBIDDEN = auto()
    """A 403 that gives no known reason. A proxy may send one by chance."""
    QUOTA = auto()
    MODEL = auto()
    ADDRESS = auto()
    OTHER = auto()

    @property
    def may_be_about_a_field(self) -> bool:
        about_a_field = Fault.TOKEN_FIELD, Fault.LOGPROBS, Fault.LIMIT_TOO_HIGH
        return self in (*about_a_field, Fault.FORBIDDEN, Fault.OTHER)


def classify(status: int, body: str) -> Fault:
    if status == 200:
        # Some gateways wrap an error in a 200, with its real status inside.
        inner = re.search(r'"code"\s*:\s*(4\d\d)\b', body)
        if not inner:
            return Fault.PASSING
        status = int(inner[1])
    said = server_message(body)
    if status in (400, 403) and (is_filtered(body) or wants_higher_limit(body)):
        return Fault.REFUSED
    if status == 402 or _NO_QUOTA_CODE.search(body) or _NO_QUOTA.search(said):
        return Fault.QUOTA
    if status == 413:
        return Fault.ABOVE_RATE if _RATE.search(body) else Fault.REFUSED
    if status == 429:
        if "Request too large" in said:
            return Fault.ABOVE_RATE
        return Fault.DAILY if _DAILY.search(body) else Fault.RATE
    if status in (400, 422, 500):
        if _only_the_limit_is_too_high(said):
            return Fault.LIMIT_TOO_HIGH
        if _TOO_LONG.search(body):
            return Fault.REFUSED
    if status in (404, 500, 501) and _ABOUT_A_SCHEMA.search(said):
        return Fault.OTHER
    if status >= 500 or status in (408, 409, 425):
        return Fault.PASSING
    if status == 401 or _BAD_KEY.search(said):
        return Fault.KEY
    if status in (400, 403, 404, 422) and (field := _unsupported_field(body)):
        return field
    if _NO_MODEL.search(body):
        return Fault.MODEL
    if status == 403:
        return Fault.FORBIDDEN
    return Fault.ADDRESS if status in (404, 405) or status < 400 else Fault.OTHER


def _only_the_limit_is_too_high(said: str) -> bool:
    context, prompt = _CONTEXT_TOKENS.search(said), _PROMPT_TOKENS.search(said)
    if context and prompt:
        return int(prompt[1]) < int(context[1])
    return bool(_LIMIT_TOO_HIGH.search(said))


def _unsupported_field(body: str) -> Fault | None:
    if not _UNSUPPORTED.search(body):
        return None
    # Some servers echo the whole request, so the parameter that they name counts first.
    named = re.search(r'"(?:param|loc)"\s*:\s*(\[[^\]]*\]|"[^"]*")', body)
    subject = (named[1] if named else body).lower()
    if re.search(r"max_(?:completion_)?tokens", subject):
        return Fault.TOKEN_FIELD
    if "temperature" in subject:
        return Fault.TEMPERATURE
    return Fault.LOGPROBS if "logprobs" in subject else None


def server_message(body: str) -> str:
    """The readable part of an error's body, on one line."""
    with suppress(ValueError, AttributeError, LookupError, TypeError, RecursionError):
        value = json.loads(body)
        value = value[0] if isinstance(value, list) else value  # as Gemini sends it
        error = value.get("error") or value
        body = str(error.get("message") or body if isinstance(error, dict) else error)
        # OpenRouter's own message only says that its provider failed.
        body += f": {server_message(str(error['metadata']['raw']))}" if "metadata" in error else ""
    printable = "".join(character if character.isprintable() else " " for character in body)
    return " ".join(printable.split())[:_LONGEST_MESSAGE]
