"""Values as they are stored: plain JSON types, with floats rounded."""

import math
from collections.abc import Mapping
from typing import Any

from harness.sentences import Sentence

DECIMALS = 6
SIGNIFICANT_DIGITS = 9


def storable(value: Any) -> Any:
    """`value` as plain JSON types, with floats rounded. One that is not finite becomes None."""
    if isinstance(value, Sentence):
        return Sentence(value.code, **storable(value.facts))
    if isinstance(value, str):
        # A lone surrogate, which a model's reply can hold, has no UTF-8 form.
        return str(value) if value.isascii() else value.encode(errors="replace").decode()
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        # Adding zero turns -0.0, whose sign is noise, into 0.0.
        return round(float(f"{value:.{SIGNIFICANT_DIGITS}g}"), DECIMALS) + 0.0
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    if isinstance(value, Mapping):
        return {storable(str(key)): storable(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(storable, value), key=repr)
    if hasattr(value, "tolist"):
        return storable(value.tolist())
    raise TypeError(f"a value of type {type(value).__name__} cannot be stored as JSON")
