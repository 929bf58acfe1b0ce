"""A path model's effects and warnings, as an audit gives them."""

from __future__ import annotations

from harness.audit.paths.model import PathModel
from harness.audit.result import GraphEffects, PathEffect
from harness.audit.roles import Contrast
from harness.sentences import Sentence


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
    warnings: list[str] = [
        Sentence("constant-on-path", name=name)
        for name in dict.fromkeys([model.protected, *model.nodes, model.outcome])
        if design.is_constant(name)
    ]
    if not model.count:
        warnings.append(Sentence("no-path", protected=model.protected, outcome=model.outcome))
    for node, fit in model.fits.items():
        if fit.freedom < 1:
            warnings.append(Sentence("too-many-causes", name=node, rows=design.rows))
        elif tied := [
            name
            for name in dict.fromkeys(design.owner[index] for index in fit.redundant)
            if not design.is_constant(name)
        ]:
            warnings.append(Sentence("tied-causes", name=node, tied=tied))
    return warnings
