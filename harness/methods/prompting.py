"""The parts that prompts share, for a method that writes its own. They never change."""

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
    "edge_lines",
    "expertise",
    "name_list",
    "preamble",
    "prompt",
    "seeded_order",
    "variable_list",
]
