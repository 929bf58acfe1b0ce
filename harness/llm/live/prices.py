"""What a model's tokens cost."""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.storage.versions import refuse_newer

FORMAT = 1
_SHIPPED = Path(__file__).with_name("prices.toml")


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    output: float

    def of(self, prompt_tokens: int, completion_tokens: int) -> float:
        return (prompt_tokens * self.input + completion_tokens * self.output) / 1e6


def find_price(model: str, overrides: Path | None = None) -> Price | None:
    return (_read(_SHIPPED) | (_read(overrides) if overrides else {})).get(model)


def _read(path: Path) -> dict[str, Price]:
    try:
        content = path.read_bytes()
        wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
        table = tomllib.loads("\n".join(text.splitlines()))
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}); check --prices.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML ({error}); mend that line.") from None
    if isinstance(version := table.pop("format", 1), int):
        refuse_newer(version, FORMAT, path)
    prices = {}
    for model, entry in table.items():
        numbers = [isinstance(entry, dict) and entry.get(side) for side in ("input", "output")]
        if not all(type(n) in (int, float) and 0 <= (n or 0) < math.inf for n in numbers):
            raise InputError(
                f'{path} has no valid price for {model!r}; under ["the-model"], with the quotes, '
                "give `input` and `output` in US dollars for a million tokens."
            )
        prices[model] = Price(entry["input"], entry["output"])
    return prices
