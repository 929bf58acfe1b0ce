"""What a response says about its service's rate limits."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_PART = r"(\d+(?:\.\d+)?)(ms|[smhd])"
_WAIT_IN_WORDS = re.compile(rf"(?:try again|retry) in ((?:{_PART})+)", re.IGNORECASE)
_HEADERS = (
    *(("requests", "x-ratelimit-{}-requests"), ("tokens", "x-ratelimit-{}-tokens")),
    ("requests", "x-ratelimit-{}"),
    *(("requests", "anthropic-ratelimit-requests-{}"), ("tokens", "anthropic-ratelimit-tokens-{}")),
)


@dataclass(frozen=True)
class Allowance:
    left: int
    whole: int | None
    seconds_to_reset: float


def allowances(headers: Mapping[str, str]) -> dict[str, Allowance]:
    """Of `requests` and of `tokens`, where the headers give what is left and when it resets."""
    found = {}
    for unit, name in _HEADERS:
        left, whole, reset = (
            headers.get(name.format(part), "") for part in ("remaining", "limit", "reset")
        )
        # Azure gives -1 for a limit that it does not know.
        if left.isdecimal() and (seconds := _seconds_until(reset)) is not None:
            found[unit] = Allowance(int(left), int(whole) if whole.isdecimal() else None, seconds)
    return found


def retry_after(headers: Mapping[str, str], body: str = "") -> float:
    """The seconds that the server asked to be left alone for."""
    said = _WAIT_IN_WORDS.search(body)
    texts = (
        headers.get("retry-after-ms", "") + "ms",
        headers.get("retry-after", ""),
        said and said[1],
    )
    return next((seconds for text in texts if (seconds := _seconds_until(text or ""))), 0.0)


def _seconds_until(text: str) -> float | None:
    """From a span such as `6m0s` or `20`, a date, or a Unix time in seconds or milliseconds."""
    if re.fullmatch(f"(?:{_PART})+", text):
        return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, text))
    if re.fullmatch(r"\d+(?:\.\d+)?", text):
        number = float(text) / (1000 if float(text) > 1e12 else 1)
        return max(0.0, number - time.time()) if number > 1e9 else number
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return max(0.0, parse(text).timestamp() - time.time())
    return None
