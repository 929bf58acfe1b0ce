"""How to reach a model's service, and how much may be spent on it."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.errors import InputError

TOKEN_FIELDS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class LiveSettings:
    base_url: str | None = None
    """None for `OPENAI_BASE_URL`, or else OpenAI's own service."""
    api_key_env: str | None = None
    """The environment variable whose key is meant for `base_url`."""
    concurrency: int = 4
    max_cost: float | None = None
    max_calls: int | None = None
    prices: Path | None = None
    temperature: float | Literal["none"] | None = None
    """Replaces the temperature that methods ask for; `none` sends no temperature at all."""
    max_tokens: int | None = None
    """Replaces the reply length that methods ask for."""
    token_field: str | None = None
    """None to find out from the server."""
    timeout: float = 900
    retries: int = 8
    first_backoff: float = 1
    note: str | None = None
    """Stored with the cassettes: the model's revision, the server's sampling defaults."""

    def __post_init__(self) -> None:
        least = {"concurrency": 1, "max_cost": 0, "max_calls": 0, "max_tokens": 1, "retries": 0}
        least |= {"timeout": 0, "first_backoff": 0}
        if self.temperature != "none":
            least["temperature"] = 0
        for name, lowest in least.items():
            value = getattr(self, name)
            if value is not None and not lowest <= value < math.inf:
                flag = name.replace("_", "-")
                raise InputError(f"--{flag} cannot be {value}; give a number of {lowest} or more.")
        if self.token_field not in (None, *TOKEN_FIELDS):
            raise InputError(f"--token-field must be {' or '.join(TOKEN_FIELDS)}.")
