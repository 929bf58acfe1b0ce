"""How to reach a model's service, and how much may be spent on it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from harness.chat.call import RESERVED_FIELDS, TOKEN_FIELDS, Call, Json
from harness.errors import InputError
from harness.llm.key_variables import note_key_variable


@dataclass(frozen=True)
class LiveSettings:
    """The model flags of `harness record`, for Python.

    `--model gpt-6-luna --as luna-low --option reasoning_effort=low` is:

        live = LiveSettings(served_model="gpt-6-luna", options={"reasoning_effort": "low"})
        runs.run(model="luna-low", live=live)
    """

    base_url: str | None = None
    """None for `OPENAI_BASE_URL`, or else OpenAI's own service."""
    api_key_env: str | None = None
    """The environment variable whose key is meant for `base_url`."""
    concurrency: int = 4
    max_cost: float | None = None
    max_calls: int | None = None
    prices: Path | None = None
    temperature: float | Literal["none"] | None = None
    """For calls that state none of their own. `none` sends no temperature with any call."""
    max_tokens: int | None = None
    """For calls that state no limit of their own."""
    token_field: str | None = None
    """None to find out from the server."""
    timeout: float = 900
    retries: int = 8
    first_backoff: float = 1
    note: str | None = None
    """Stored with the cassettes: the model's revision, the server's sampling defaults."""
    options: Mapping[str, Json] = field(default_factory=dict, hash=False)
    """Further fields for each request that does not set them itself."""
    served_model: str | None = None
    """The server's name for the model, if the recording goes by another."""
    notify: Callable[[str], None] | None = field(default=None, compare=False, repr=False)
    """Told of what should not wait for the end, such as a long wait or a shutdown date."""

    def __post_init__(self) -> None:
        note_key_variable(self.api_key_env)
        self._settle_options()
        least = {"concurrency": 1, "max_cost": 0, "max_calls": 0, "max_tokens": 1, "retries": 0}
        least |= {"timeout": 0, "first_backoff": 0}
        if self.temperature != "none":
            least["temperature"] = 0
        for name, lowest in least.items():
            value = getattr(self, name)
            if value is not None and not lowest <= value < math.inf:
                raise InputError(f"`{name}` cannot be {value}; give a number of {lowest} or more.")
        if self.token_field not in (None, *TOKEN_FIELDS):
            raise InputError(f"`token_field` must be {' or '.join(TOKEN_FIELDS)}.")

    def _settle_options(self) -> None:
        """An option that has a field of its own stands for that field."""
        for name in sorted(self.options.keys() & RESERVED_FIELDS.keys()):
            raise InputError(f"`options` cannot set {name}, as {RESERVED_FIELDS[name]}.")
        try:
            call = Call("", options=self.options)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"A field of `options` cannot be sent ({error}); check its value."
            ) from None
        vars(self)["options"] = call.options
        stated = {"temperature": call.states_temperature, "max_tokens": call.states_max_tokens}
        for name in filter(stated.get, stated):
            if getattr(self, name) not in (None, getattr(call, name)):
                raise InputError(f"`options` and `{name}` disagree; give one.")
            vars(self)[name] = getattr(call, name)
