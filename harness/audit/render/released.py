"""An audit that release 0.1 wrote, with the fields that it lacks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from harness.audit.result import AuditResult

_LATER_FIELDS = ("source", "outcome_state", "better", "ratio", "weights", "disparity", "label")


def completed(report: Mapping[str, Any]) -> AuditResult:
    if "findings" in report:
        return cast(AuditResult, report)
    effects = [effect | {"identified": True, "unmatched": 0.0} for effect in report["effects"]]
    findings = [_finding(effect, report) for effect in effects]
    shown = [finding for finding in findings if finding["status"] == "shown"]
    shown.sort(key=lambda finding: (finding["kind"] != "total", -abs(finding["estimate"])))
    added = {
        **dict.fromkeys(_LATER_FIELDS),
        "estimator": "linear",
        "exact_direct": False,
        "judge": "effects",
        "confounders": [],
        "attributes": [],
        "effects": effects,
        "findings": findings,
        "headline": next(iter(shown), None),
        "graph": report["graph"] | {"bidirected": []},
    }
    return cast(AuditResult, {**report, **added})


def _finding(effect: Mapping[str, Any], report: Mapping[str, Any]) -> dict[str, Any]:
    tolerance, standardised = report["tolerance"], effect["standardised"]
    low, high = standardised["low"], standardised["high"]
    within = low is not None and -tolerance <= low and high <= tolerance
    unit = (effect["high"] - effect["low"]) / (high - low) if low != high else report["outcome_sd"]
    return {
        **effect,
        **dict.fromkeys(["where", "ratio", "doubt"]),
        "limits": [-tolerance * unit, tolerance * unit],
        "rows": report["rows"],
        "status": "passed" if within else "shown" if effect["supported"] else "unsettled",
    }
