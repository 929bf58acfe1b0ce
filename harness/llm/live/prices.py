"""What a model's tokens cost."""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.llm.responses import Completion, billed_tokens
from harness.storage.versions import refuse_newer

FORMAT = 1
_SHIPPED = Path(__file__).with_name("prices.toml")


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    output: float
    cache_write: float = 0
    """Of prompt tokens that the service puts in its cache, where that is above `input`."""

    def of(self, prompt_tokens: int, completion_tokens: int, cached_anew: int = 0) -> float:
        surcharge = cached_anew * max(0, self.cache_write - self.input)
        return (prompt_tokens * self.input + completion_tokens * self.output + surcharge) / 1e6

    def of_completion(self, completion: Completion) -> float:
        """By its token counts or, where that is more, by the cost that the service states."""
        cached_anew = _number(completion, "usage", "prompt_tokens_details", "cache_write_tokens")
        counted = self.of(*billed_tokens(completion), int(cached_anew))
        return max(counted, _number(completion, "usage", "cost"))


def find_price(model: str, overrides: Path | None = None) -> Price | None:
    """A dated snapshot needs an entry of its own, as some cost more than the plain name."""
    if overrides:
        from harness.data.text_files import read_text

        if price := _parse(read_text(overrides, "a TOML file"), overrides).get(model):
            return price
    return _parse(_SHIPPED.read_text("utf-8"), _SHIPPED).get(model)


def _parse(text: str, path: Path) -> dict[str, Price]:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML ({error}); mend that line.") from None
    if isinstance(version := table.pop("format", 1), int):
        refuse_newer(version, FORMAT, path)
    prices = {}
    for model, entry in table.items():
        given = entry if isinstance(entry, dict) else {}
        numbers = [given.get("input", -1), given.get("output", -1), given.get("cache_write", 0)]
        if not all(map(_is_amount, numbers)):
            raise InputError(
                f'{path} has no valid price for {model!r}; under ["the-model"], with the quotes, '
                "give `input` and `output` in US dollars for a million tokens."
            )
        prices[model] = Price(*numbers)
    return prices


def _number(completion: Completion, *path: str) -> float:
    value: object = completion
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, int | float) and _is_amount(value) else 0


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf
