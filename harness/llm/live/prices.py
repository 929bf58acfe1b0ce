"""What a model's tokens cost: by a file of the user's, or else by the genai-prices package."""

import math
import tomllib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from harness.chat.responses import Completion, billed_tokens
from harness.errors import InputError
from harness.storage.versions import refuse_newer

FORMAT = 1


class Price(ABC):
    @abstractmethod
    def of(self, prompt_tokens: int, completion_tokens: int, cached_anew: int = 0) -> float:
        """The US dollars of one call. The service put `cached_anew` of its prompt in a cache."""

    def of_many(self, calls: int, prompt_tokens: int, completion_tokens: int) -> float:
        """From the totals of several calls, which must not pass for one very long prompt."""
        calls = max(calls, 1)
        read, written = (
            math.ceil(each / calls) or 1 for each in (prompt_tokens, completion_tokens)
        )
        reading = self.of(read, 0)
        writing = self.of(read, written) - reading
        return reading * prompt_tokens / read + writing * completion_tokens / written

    def of_completion(self, completion: Completion) -> float:
        """By its token counts or, where that is more, by the cost that the service states."""
        read, written = billed_tokens(completion)
        cached_anew = _number(completion, "usage", "prompt_tokens_details", "cache_write_tokens")
        counted = self.of(read, written, min(int(cached_anew), read))
        return max(counted, _number(completion, "usage", "cost"))


@dataclass(frozen=True)
class GivenPrice(Price):
    """US dollars for a million tokens."""

    input: float
    output: float
    cache_write: float = 0
    """Of prompt tokens that the service puts in its cache, where that is above `input`."""

    def of(self, prompt_tokens: int, completion_tokens: int, cached_anew: int = 0) -> float:
        surcharge = cached_anew * max(0, self.cache_write - self.input)
        return (prompt_tokens * self.input + completion_tokens * self.output + surcharge) / 1e6


@dataclass(frozen=True)
class ListedPrice(Price):
    """The maker's own, at the moment of asking, as a price can change during a run."""

    model: str

    def of(self, prompt_tokens: int, completion_tokens: int, cached_anew: int = 0) -> float:
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=prompt_tokens,
            output_tokens=completion_tokens,
            cache_write_tokens=cached_anew,
        )
        now = datetime.now(UTC)
        return float(calc_price(usage, self.model, genai_request_timestamp=now).total_price)


def find_price(model: str, overrides: Path | None = None) -> Price | None:
    if overrides:
        from harness.data.text_files import read_text

        if price := _parse(read_text(overrides, "a TOML file"), overrides).get(model):
            return price
    try:
        return listed if (listed := ListedPrice(model)).of(1, 1) else None
    except LookupError:
        return None


def _parse(text: str, path: Path) -> dict[str, Price]:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML ({error}); mend that line.") from None
    if isinstance(version := table.pop("format", 1), int):
        refuse_newer(version, FORMAT, path)
    prices: dict[str, Price] = {}
    for model, entry in table.items():
        given = entry if isinstance(entry, dict) else {}
        numbers = [given.get("input", -1), given.get("output", -1), given.get("cache_write", 0)]
        if not all(map(_is_amount, numbers)):
            raise InputError(
                f'{path} has no valid price for {model!r}; under ["the-model"], with the quotes, '
                "give `input` and `output` in US dollars for a million tokens."
            )
        prices[model] = GivenPrice(*numbers)
    return prices


def _number(completion: Completion, *path: str) -> float:
    value: object = completion
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, int | float) and _is_amount(value) else 0


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf
