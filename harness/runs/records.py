"""The shape of a record and of a benchmark's card. docs/records.md describes each field."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

FORMAT = 1
DECIMALS = 6
SIGNIFICANT_DIGITS = 9

Record: TypeAlias = dict[str, Any]
Card: TypeAlias = dict[str, Any]

_NOTHING = type(None)

RECORD_FIELDS: dict[str, tuple[type, ...]] = {
    "format": (int,),
    "benchmark": (str,),
    "variant": (str,),
    "n": (int,),
    "method": (str,),
    "model": (str, _NOTHING),
    "repeat": (int,),
    "status": (str,),  # ok, degraded or failed
    "error": (str, _NOTHING),
    "floor": (bool,),
    "edges": (list,),  # [cause, effect]
    "undirected": (list,),
    "metrics": (dict,),
    "audit": (dict, _NOTHING),  # None, like fidelity, if the benchmark names no roles
    "fidelity": (dict, _NOTHING),
    "usage": (dict,),
    "warnings": (list,),
    "confidence": (list,),  # [cause, effect, value]
    "trace": (list,),  # under `anonymous` it keeps the codes; the card has them
    "stamp": (dict,),
}

CARD_FIELDS: dict[str, tuple[type, ...]] = {
    "format": (int,),
    "name": (str,),
    "title": (str,),
    "domain": (str,),
    "nodes": (list,),
    "edges": (list,),
    "descriptions": (dict,),
    "discrete": (list,),
    "codes": (dict,),
    "protected": (str, _NOTHING),
    "outcome": (str, _NOTHING),
    "path": (list,),
    "roles_from_paper": (bool,),
    "stand_in": (bool,),
    "sources": (list,),
    "caveats": (list,),
    "n": (int,),
    "reference_sha256": (str,),
    "audit": (dict, _NOTHING),  # of the reference graph, on the locked sample
}

SUBMISSION_FIELDS: dict[str, tuple[type, ...]] = {
    "format": (int,),
    "name": (str,),
    "summary": (str,),
    "author": (str, _NOTHING),
    "url": (str, _NOTHING),
    "models": (list,),
    "source_sha256": (str,),
    "harness_version": (str,),
}


def storable(value: Any) -> Any:
    """`value` as plain JSON types, with floats rounded. One that is not finite becomes None."""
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
