"""`RecordingEstimate`: what a recording would take."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RecordingEstimate:
    """Tokens are counted at four characters each, on replies as long as a right answer."""

    model: str
    cells: int
    stored_calls: int
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    """US dollars; None for a model with no price."""
    cost_at_most: float | None
    """If each of those replies ran on to its token limit."""
    warnings: list[str] = field(default_factory=list)
    """Above all, why the true figures may be much higher."""

    def __str__(self) -> str:
        cost = f"No price is known for {self.model}; give one with `prices`."
        if not self.calls:
            cost = "Nothing has to be bought."
        elif self.cost is not None:
            cost = (
                f"About ${self.cost:.2f}, or ${self.cost_at_most:.2f} if every reply ran on to its "
                "token limit."
            )
        return (
            f"{self.cells:,} cells need about {self.calls:,} new calls; {self.stored_calls:,} are "
            f"stored.\nAbout {self.prompt_tokens:,} prompt tokens and {self.completion_tokens:,} "
            f"completion tokens.\n{cost}" + "".join(f"\nWarning: {each}" for each in self.warnings)
        )


def combined(parts: Sequence[RecordingEstimate], warnings: Sequence[str]) -> RecordingEstimate:
    """The sum over several models. It has a cost only if each of them has a price."""
    priced = all(part.cost is not None for part in parts)
    return RecordingEstimate(
        ", ".join(part.model for part in parts),
        sum(part.cells for part in parts),
        sum(part.stored_calls for part in parts),
        sum(part.calls for part in parts),
        sum(part.prompt_tokens for part in parts),
        sum(part.completion_tokens for part in parts),
        round(sum(part.cost or 0 for part in parts), 6) if priced else None,
        round(sum(part.cost_at_most or 0 for part in parts), 6) if priced else None,
        list(dict.fromkeys([*warnings, *(each for part in parts for each in part.warnings)])),
    )
