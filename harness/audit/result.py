"""What an audit returns, as plain JSON values. docs/audit-json.md describes each field."""

from typing import Literal, NotRequired, TypedDict

VerdictName = Literal["within-tolerance", "missed-by-graph", "effect-found", "inconclusive"]


class Estimate(TypedDict):
    """An estimate and its 95% interval. What the rows are too few to give is None."""

    estimate: float | None
    low: float | None
    high: float | None


class PathEffect(TypedDict):
    nodes: list[str]
    effect: float | None
    low: float | None
    high: float | None


class DiscreteEffects(TypedDict):
    """The paper's total, natural direct and natural indirect effects, on two-valued columns."""

    te: float | None
    nde: float | None
    nie: float | None


class GraphEffects(TypedDict):
    """What a graph carries. With no path the sums are 0, which is no finding."""

    paths: list[PathEffect]
    total_effect: float
    path_mass: float


class PaperAudit(GraphEffects):
    """A record's `audit`. The first three fields are absent where no verdict was asked for."""

    verdict: NotRequired[VerdictName]
    reason: NotRequired[str]
    data_effect: NotRequired[Estimate]
    path_count: int
    path_recovered: bool | None
    discrete: DiscreteEffects
    edges_removed: list[list[str]]
    warnings: list[str]
