"""What a response that is no completion means."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from harness.llm.interaction import is_filtered

_LONGEST_MESSAGE = 300
_TOO_LONG = re.compile(
    r"context[_ ](?:length|size|window)|exceed_context|maximum context|max_model_len"
    r"|(?:prompt|input) is too long|too many (?:input )?tokens|string_above_max_length",
    re.IGNORECASE,
)
_NO_QUOTA = re.compile(r"insufficient[_ ](?:quota|credits)|billing_(?:hard_limit|not_active)", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|not a valid model|(?:invalid|unknown) model"
    r"|model\b.{0,200}\b(?:not found|does not exist)",
    re.IGNORECASE,
)
_UNSUPPORTED = re.compile(
    r"unsupported|not support|unrecogni[sz]ed|unknown|not permitted|not allowed|extra"
    r"|unexpected|deprecated|only the default",
    re.IGNORECASE,
)


class Fault(Enum):
    PASSING = auto()
    REFUSED = auto()
    """The prompt is too long or was filtered. That will not change, so it is stored."""
    TOKEN_FIELD = auto()
    TEMPERATURE = auto()
    KEY = auto()
    QUOTA = auto()
    MODEL = auto()
    ADDRESS = auto()
    OTHER = auto()


def classify(status: int, body: str) -> Fault:
    if status == 200:
        # Some gateways wrap an error in a 200, with its real status inside.
        inner = re.search(r'"code"\s*:\s*(4\d\d)\b', body)
        if not inner:
            return Fault.PASSING
        status = int(inner[1])
    if status == 402 or _NO_QUOTA.search(body):
        return Fault.QUOTA
    if status in (408, 409, 425, 429):
        # A request above the limit for a whole minute can never pass.
        return Fault.OTHER if "Request too large" in body else Fault.PASSING
    if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(body)):
        return Fault.REFUSED
    if status >= 500:
        return Fault.PASSING
    if status in (400, 403) and is_filtered(body):
        return Fault.REFUSED
    if status != 401 and _NO_MODEL.search(body):
        return Fault.MODEL
    if status in (401, 403):
        return Fault.KEY
    if status in (404, 405) or status < 400:
        return Fault.ADDRESS
    # Some servers echo the whole request, so the parameter that they name counts first.
    named = re.search(r'"(?:param|loc)"\s*:\s*(\[[^\]]*\]|"[^"]*")', body)
    subject = named[1] if named else body
    if _UNSUPPORTED.search(body):
        if re.search(r"max_(?:completion_)?tokens", subject):
            return Fault.TOKEN_FIELD
        if "temperature" in subject:
            return Fault.TEMPERATURE
    return Fault.OTHER


def server_message(body: str) -> str:
    """The readable part of an error's body, on one line."""
    with suppress(ValueError, AttributeError, RecursionError):
        value = json.loads(body)
        error = value.get("error") or value
        body = str(error.get("message") or body if isinstance(error, dict) else error)
    printable = "".join(character if character.isprintable() else " " for character in body)
    return " ".join(printable.split())[:_LONGEST_MESSAGE]


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that the server asked to be left alone for."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0.0
