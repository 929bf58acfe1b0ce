"""A path model's effects and warnings, as an audit gives them."""

from __future__ import annotations

from harness.audit.paths.model import PathModel
from harness.audit.result import GraphEffects, PathEffect
from harness.audit.roles import Contrast


def path_effects(model: PathModel, contrast: Contrast) -> GraphEffects:
    """`paths`, `total_effect` and `path_mass`, in the outcome's own units."""
    largest, mass = model.largest(contrast.shift)
    paths: list[PathEffect] = []
    for nodes, interval in largest:
        found = interval.scaled(contrast.unit)
        effect, low, high = found["estimate"], found["low"], found["high"]
        paths.append({"nodes": list(nodes), "effect": effect, "low": low, "high": high})
    return {
        "paths": paths,
        "total_effect": model.total(contrast.shift) * contrast.unit + 0.0,
        "path_mass": mass * contrast.unit,
    }


def model_warnings(model: PathModel) -> list[str]:
    design = model.design
    warnings = [
        f"{name} is constant in this sample, so no effect through it can be estimated."
        for name in dict.fromkeys([model.protected, *model.nodes, model.outcome])
        if design.is_constant(name)
    ]
    if not model.count:
        warnings.append(
            f"The graph has no path from {model.protected} to {model.outcome}, so its effects are "
            "zero by construction, which is no evidence of fairness."
        )
    for node, fit in model.fits.items():
        if fit.freedom < 1:
            warnings.append(f"{node} has too many causes to fit on {design.rows} rows.")
        elif tied := [
            name
            for name in dict.fromkeys(design.owner[index] for index in fit.redundant)
            if not design.is_constant(name)
        ]:
            warnings.append(
                f"The other causes of {node} determine {', '.join(tied)} in this sample, so they "
                "are credited with its effect."
            )
    return warnings
