"""`Cell`: one benchmark, variant, sample size, method, model and repeat."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

SHIPPED_MODEL = "smollm3-3b-q4.edition3"
BANK_MODEL = "smollm3-3b-q4"
"""The same model's first recording, which holds its bank."""
DEFAULT_MODELS = (SHIPPED_MODEL, BANK_MODEL, "smollm2-1.7b-instruct-q8")
"""Where no model is named, the first of these that has the most of the cells is replayed."""
SIMULATED_MODEL = "simulated-expert"


def is_simulated(model: str | None) -> bool:
    """Whether `model` names the simulated expert, whose replies come from no language model."""
    return model is not None and model.startswith(SIMULATED_MODEL)


@dataclass(frozen=True)
class Cell:
    benchmark: str
    variant: str
    n: int
    """0 for a method that is given the variables, and no rows."""
    method: str
    model: str | None
    """None for a method that asks no model."""
    repeat: int

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Cell:
        return cls(*(record[field] for field in cls.__dataclass_fields__))

    @property
    def name(self) -> str:
        """The cell's name among those of its model and benchmark. Its cassette is named so."""
        return f"{self.method}.{self.variant}.n{self.n}.r{self.repeat}"

    @property
    def order(self) -> tuple[str, str, str, str, int, int]:
        return self.benchmark, self.model or "", self.method, self.variant, self.n, self.repeat

    def __str__(self) -> str:
        return f"{self.benchmark}/{self.name}"
