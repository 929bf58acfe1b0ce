"""The shape of a record and of a benchmark's card. docs/records.md describes each field."""

from __future__ import annotations

from typing import Any, TypeAlias

FORMAT = 1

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
