"""The parts that prompts share, for a method with its own. Stored submissions import them."""

from harness.editions.first.edition import NAMES_FORMAT
from harness.editions.wording import (
    edge_lines,
    expertise,
    name_list,
    preamble,
    prompt,
    seeded_order,
    variable_list,
)

__all__ = [
    "NAMES_FORMAT",
    "edge_lines",
    "expertise",
    "name_list",
    "preamble",
    "prompt",
    "seeded_order",
    "variable_list",
]
