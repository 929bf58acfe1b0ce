"""Say what a service answered, in its own words and without secrets, and what to do about it."""

import math
from datetime import UTC, datetime, timedelta

from harness.chat.identity import Identity
from harness.chat.responses import completion_in, finish_reason
from harness.errors import cited
from harness.llm.live.endpoint import Endpoint
from harness.llm.live.faults import Fault, server_message
from harness.llm.live.pace import LONGEST_WAIT
from harness.llm.live.shutdowns import shutdown_notice
from harness.llm.live.transport import Received

_RESUME = "run this again to resume"
_LONGEST_RESET = 31 * 86400


def quoted(endpoint: Endpoint, response: Received) -> str:
    if completion := completion_in(response.body):
        return f"it broke off its reply with {server_message(finish_reason(completion))}"
    said = cited(server_message(endpoint.scrub(response.body)))
    return f"HTTP {response.status}: {said}" if response.status else said


def explain(
    fault: Fault, endpoint: Endpoint, asked: Identity, response: Received, tries: int
) -> str:
    in_tries = f"in {tries} {'try' if tries == 1 else 'tries'}"
    limit = f"{asked.max_tokens:,} tokens"
    key_fix = (
        f"set {endpoint.key_variable} to a valid key"
        if endpoint.key_variable
        else "put its key in a variable and name that with `api_key_env`"
    )
    passing_fix = "raise `timeout`" if response.timed_out else "check `base_url` and the server"
    fields = f"the request's fields ({', '.join(asked.options)}) against any `options` and "
    other = (
        f"refused the request {in_tries}",
        f"check {fields if asked.options else ''}the model's settings",
    )
    cause, fix = {
        Fault.KEY: ("refused access", key_fix),
        Fault.FORBIDDEN: (
            f"refused access {in_tries}",
            f"see to what it says or, if that is about the key, {key_fix}",
        ),
        Fault.QUOTA: (
            "says that the quota is used up",
            f"add credit or raise the account's spending limit, then {_RESUME}",
        ),
        Fault.DAILY: (
            "says that a daily or monthly limit is reached",
            f"{_RESUME} {_when_reset(response)}",
        ),
        Fault.RATE: (
            f"held to its rate limit {in_tries}",
            f"see what else uses the account's allowance, then {_RESUME}",
        ),
        Fault.ABOVE_RATE: (
            f"allows fewer tokens a minute than one prompt with its limit of {limit}",
            "lower `max_tokens`, or raise the account's rate limit",
        ),
        Fault.LIMIT_TOO_HIGH: (
            f"has no room for a reply of {limit}",
            "lower `max_tokens`, or serve the model with a longer context",
        ),
        Fault.MODEL: (f"does not offer the model {asked.model!r}", "check `model`"),
        Fault.ADDRESS: ("has no chat endpoint", "check `base_url`, which mostly ends in /v1"),
        Fault.TOKEN_FIELD: ("refused the token limit", "change or leave out `token_field`"),
        Fault.TEMPERATURE: ("refused the temperature", 'use `temperature="none"`'),
        Fault.PASSING: (f"gave no completion {in_tries}", f"{passing_fix}, then {_RESUME}"),
    }.get(fault, other)
    sentence = f"{endpoint.shown} {cause} ({quoted(endpoint, response)}); {fix}."
    notice = shutdown_notice(asked.model) if fault is Fault.MODEL else None
    return f"{sentence} {notice}" if notice else sentence


def _when_reset(response: Received) -> str:
    """A rolling limit asks for a short wait, which frees only one request's worth."""
    stated = (each.seconds_to_reset for each in response.allowances.values())
    seconds = min(max([response.wait, *stated]), _LONGEST_RESET)
    if seconds <= LONGEST_WAIT:
        sooner = f" (it takes some calls again in {math.ceil(seconds)} s)" if seconds else ""
        return f"once that is reset, which a daily limit is within 24 hours{sooner}"
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    then = datetime.now(UTC) + timedelta(hours=hours, minutes=minutes + 1)
    return f"in {hours} h {minutes} min, at {then:%Y-%m-%d %H:%M} UTC"
