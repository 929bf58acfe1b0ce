"""The values that the metrics give. docs/metrics.md defines each; None stands for undefined."""

from typing import NotRequired, TypedDict


class Metrics(TypedDict):
    precision: float
    recall: float
    f1: float
    predicted: int
    true: int
    is_dag: bool
    has_cycle: bool
    skeleton_f1: float
    shd: int
    sid: int | None
    aid: int | None
    sid_repaired: int | None
    aid_repaired: int | None
    cpdag_shd: NotRequired[int]
    auprc: NotRequired[float | None]


class AuditedEffects(TypedDict):
    """What the fidelity metrics read from the paper's audit of a graph, or of one of its DAGs."""

    path_count: int
    total_effect: float
    path_mass: float


class Fidelity(TypedDict):
    path_recovered: bool | None
    path_f1: float | None
    false_zero: bool | None
    sign_right: bool | None
    effect_error: float | None
    mass_ratio: float | None
    pairs_with_path: int
    pairs_without_path: int
    pair_f1: float | None
    pair_false_zeros: float | None
    pair_false_paths: float | None
    pair_sign_right: float | None
    pair_effect_error: float | None
