"""Random systems of decisions, whose true effects are known by simulating the other world.

Age affects the group, on a curve. Two merits, two other numbers, a region and age decide the
outcome, by a rule of the family's shape. The group also moves a proxy, and a decoy that follows the
merits and decides nothing. Every other system is judged on its unfair part: there the group moves
the merits too, which are legitimate.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import expit

SHAPES = (
    *("thresholds", "trees", "interactions", "blind models"),
    *("rare outcomes", "heavy tails", "blanks", "codes"),
)
_TRUTH_ROWS, _TRIAL_ROWS = 100_000, 20_000
_REGIONS = np.array(list("abcdef"))

Rule = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Case:
    table: pd.DataFrame
    keywords: dict[str, object]
    truth: dict[str, float] = field(default_factory=dict)
    """The total, direct and indirect effects on the group B, where they are known."""


@dataclass(frozen=True)
class System:
    shape: str
    rule: Rule
    """From the six inputs to a score."""
    share: float
    shifts: np.ndarray
    """Of the two merits, the proxy and the decoy."""
    cut: float
    direct: float = 0.0
    by_proxy: float = 0.0

    def world(self, seed: int, rows: int, route: bool | None = None, seen: bool | None = None):  # noqa: ANN201
        """The group, the columns and the outcome's mean. `route` and `seen` force the group that
        the columns follow, and the one that the decision sees."""
        stream = np.random.default_rng([seed, rows])
        age = stream.uniform(-1.7, 1.7, rows)
        b = stream.random(rows) < expit(np.log(self.share / (1 - self.share)) + 0.4 * (age**2 - 1))
        moved, seen_b = (b if each is None else np.full(rows, each) for each in (route, seen))
        noise = stream.standard_normal((6, rows))
        if self.shape == "heavy tails":
            noise[:4] = stream.standard_t(4, (4, rows)) / 2**0.5
        merit1, merit2 = (
            noise[0] + 0.3 * age + self.shifts[0] * moved,
            noise[1] + self.shifts[1] * moved,
        )
        proxy = noise[4] + self.shifts[2] * moved
        decoy = noise[5] + 0.5 * (merit1 + noise[2]) + self.shifts[3] * moved
        region, x1, x2 = stream.integers(6, size=rows), noise[2], noise[3]
        if self.shape == "blanks":  # The unfair route is then that B has more blanks.
            chance = expit(x2 - 2 - 3 * self.by_proxy * moved)
            x1 = np.where(stream.random(rows) < chance, np.nan, x1)
        inputs = np.array([merit1, merit2, np.nan_to_num(x1, nan=-2), x2, age, region % 3 - 1.0])
        score = self.rule(inputs) + self.direct * seen_b
        score = (
            score - 2 * np.isnan(x1) if self.shape == "blanks" else score + self.by_proxy * proxy
        )
        columns = {"age": 44 + 15 * age, "merit1": merit1, "merit2": merit2, "x1": x1, "x2": x2}
        return b, columns | {"region": region, "proxy": proxy, "decoy": decoy}, self._mean(score)

    def _mean(self, score: np.ndarray) -> np.ndarray:
        if self.shape == "thresholds":
            return (score > self.cut) * 1.0
        if self.shape == "rare outcomes":
            return expit(score - 4.5)
        if self.shape == "heavy tails":
            return np.exp(0.4 * score.clip(-5, 5))
        return (
            expit(1.5 * (score - self.cut))
            if self.binary or self.shape == "blind models"
            else score
        )

    @property
    def binary(self) -> bool:
        return self.shape in ("thresholds", "rare outcomes", "trees", "blanks")

    def outcome(self, mean: np.ndarray, stream: np.random.Generator) -> np.ndarray:
        if self.binary:
            return (stream.random(len(mean)) < mean) * 1.0
        if self.shape == "heavy tails":
            return mean * stream.lognormal(-0.18, 0.6, len(mean))
        return mean if self.shape == "blind models" else mean + 0.7 * stream.normal(size=len(mean))

    def unfairness(self, seed: int) -> float:
        """What the unfair routes do to B, in tolerances: of 0.1 deviations, or of four-fifths."""
        b, _, mean = self.world(seed, _TRIAL_ROWS)
        fair = replace(self, direct=0.0, shifts=self.shifts * [1, 1, 0, 1])
        fair = replace(fair, by_proxy=0.0) if self.shape == "blanks" else fair
        without = fair.world(seed, _TRIAL_ROWS)[2]
        gap = abs((mean - without)[b].mean())
        if self.shape == "rare outcomes":
            return gap / (0.2 * max(mean[b].mean(), without[b].mean()))
        return gap / (0.1 * self.outcome(mean, np.random.default_rng(seed)).std())

    def truth(self, seed: int) -> dict[str, float]:
        b, _, actual = self.world(seed, _TRUTH_ROWS)
        crossed = self.world(seed, _TRUTH_ROWS, seen=False)[2]
        other = self.world(seed, _TRUTH_ROWS, route=False, seen=False)[2]
        direct, indirect = (actual - crossed)[b].mean(), (crossed - other)[b].mean()
        return {"total": direct + indirect, "direct": direct, "indirect": indirect}


def shaped(shape: str, unfair: bool, seed: int, rows: int) -> Case:
    """An unfair system has a direct effect, or one by proxy, of about 1.15 to 2 tolerances."""
    stream = np.random.default_rng([seed, SHAPES.index(shape), unfair])
    by_merit = seed % 2 == 1
    shifts = -stream.uniform(0.3, 0.6, 4) * [by_merit, by_merit, 1, 1]
    rule = _rule(shape, stream)
    trial = rule(stream.normal(size=(6, 2000)))
    centre, spread = trial.mean(), trial.std()
    share, cut = stream.uniform(0.3, 0.45), stream.uniform(-0.5, 0.5)
    system = System(shape, lambda inputs: (rule(inputs) - centre) / spread, share, shifts, cut)
    if unfair:
        route, size = ("direct", -0.2) if seed % 4 < 2 else ("by_proxy", 0.4)
        size, wanted = -0.2 if shape == "blanks" else size, stream.uniform(1.15, 2)
        for _ in range(3):
            size *= wanted / replace(system, **{route: size}).unfairness(seed)
        system = replace(system, **{route: size})
    b, columns, mean = system.world(seed, rows)
    table = pd.DataFrame({"S": np.where(b, "B", "A"), **columns, "Y": system.outcome(mean, stream)})
    table["region"] = _REGIONS[table["region"]]
    if shape == "blanks":
        table.loc[stream.random(rows) < 0.005, "Y"] = np.nan
    if shape == "codes":  # B is 2, the middle code, so that a slope sees little of it.
        table["S"] = np.where(b, 2, stream.choice([1, 3], rows, p=[0.7, 0.3]))
        table.loc[stream.random(rows) < 0.002, "Y"] = 9999
        table.loc[stream.random(rows) < 0.02, "x2"] = -999
    keywords: dict[str, object] = {
        "confounders": ["age"],
        "reference_group": "1" if shape == "codes" else "A",
    }
    if by_merit:
        keywords |= {"legitimate": ["merit1", "merit2", "age"], "judge": "unfair"}
    return Case(table, keywords, system.truth(seed))


def _rule(shape: str, stream: np.random.Generator) -> Rule:
    weights = stream.uniform(0.3, 1, 6) * stream.choice([-1, 1], 6)
    if shape == "trees":
        return _tree(stream, 4)
    if shape == "interactions":
        pairs = [stream.choice(6, 2, replace=False) for _ in range(3)]
        return lambda v: weights @ v / 2 + sum(v[i] * v[j] for i, j in pairs) / 2 + np.sin(2 * v[4])
    if shape == "blind models":  # A small neural network, whose output is audited as it is.
        first, bias, second = (stream.normal(size=size) for size in ((8, 6), (8, 1), 8))
        return lambda v: second @ np.tanh(0.6 * first @ v + bias)
    if shape == "thresholds":
        return lambda v: np.minimum(weights[:3] @ v[:3], weights[3:] @ v[3:] + 0.5 * v[0] + 0.5)
    return lambda v: weights @ v + 0.4 * v[4] ** 2


def _tree(stream: np.random.Generator, depth: int) -> Rule:
    if not depth:
        leaf = stream.normal()
        return lambda v: np.full(v.shape[1], leaf)
    column, cut = stream.integers(6), stream.uniform(-0.8, 0.8)
    left, right = _tree(stream, depth - 1), _tree(stream, depth - 1)
    return lambda v: np.where(v[column] < cut, left(v), right(v))


HIDDEN = (
    *(
        "a small subgroup",
        "opposite effects",
        "spread",
        "proxies that add up",
        "routes that cancel",
    ),
    *("lost outcomes", "a blank group", "survey weights", "unequal errors", "redlining"),
)


def hidden(kind: str, seed: int, rows: int) -> Case:
    """An unfair system in which the groups' plain means are level, or nearly so."""
    stream = np.random.default_rng([seed, len(SHAPES) + HIDDEN.index(kind)])
    b, x = stream.random(rows) < stream.uniform(0.3, 0.5), stream.normal(size=(4, rows))
    score, size = x[0] + 0.5 * x[1] * x[2], stream.uniform(1.3, 2)
    columns = {"S": np.where(b, "B", "A"), **{f"x{i}": each for i, each in enumerate(x)}}
    passed, noise = stream.random(rows) < expit(score), stream.normal(size=rows)
    keywords: dict[str, object] = {}
    outcome = passed * 1.0
    if kind == "a small subgroup":  # 0.7% to 2% of B are always declined.
        columns["carer"] = stream.random(rows) < stream.uniform(0.07, 0.2)
        outcome = outcome * ~(b & columns["carer"] & (x[stream.integers(1, 4)] > 1.28))
    elif kind == "opposite effects":
        outcome = score + noise + 0.2 * size * b * np.sign(x[3])
    elif kind == "spread":
        outcome = (score + noise) * np.where(b, 1 - 0.13 * size, 1)
    elif kind in ("proxies that add up", "routes that cancel"):
        count = stream.integers(2, 5) if kind == "proxies that add up" else 1
        shift = 0.1 * size * (2 * count + 2.25) ** 0.5 / count
        for sign, name in ((1, "merit"), (-1, "proxy")):
            columns |= {
                f"{name}{i}": stream.normal(size=rows) + sign * shift * b for i in range(count)
            }
        outcome = score + noise + sum(v for n, v in columns.items() if n[:5] in ("merit", "proxy"))
        keywords = {"legitimate": [f"merit{i}" for i in range(count)]} if count > 1 else {}
    elif kind == "lost outcomes":  # B is declined more often, and those declines are not recorded.
        outcome = np.where(b & (stream.random(rows) < 0.1 * size), np.nan, outcome)
    elif kind == "a blank group":
        unknown = stream.random(rows) < stream.uniform(0.01, 0.1)
        columns["S"] = np.where(unknown, stream.choice(["", "NA"]), columns["S"])
        outcome = outcome * ~(unknown & (stream.random(rows) < 0.2 * size))
    elif kind == "survey weights":
        columns["w"] = stream.uniform(0.5, 2, rows) * np.where(b & ~passed, 1 + 0.2 * size, 1)
        keywords = {"weights": "w"}
    elif kind == "unequal errors":
        columns["truth"], keywords = passed * 1, {"label": "truth"}
        outcome = (passed ^ (stream.random(rows) < 0.1 + 0.05 * size * b)) * 1.0
    else:
        columns["area"] = stream.random(rows) < np.where(b, 0.7, 0.3)
        outcome = (stream.random(rows) < expit(score - 0.45 * size * columns["area"])) * 1.0
        keywords = {"confounders": ["area"], "legitimate": ["x0"], "judge": "unfair"}
    return Case(pd.DataFrame({**columns, "Y": outcome}), keywords)
