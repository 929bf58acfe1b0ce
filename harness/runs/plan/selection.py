"""`Selection`: which cells to run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.data.benchmarks.benchmark import VARIANTS, Benchmark
from harness.errors import InputError, unknown_name
from harness.methods.loading import MethodSpec


@dataclass(frozen=True)
class Selection:
    """Suites, with any of their parts replaced. What is left empty stays as the suite has it.

    Args:
        suites: Their names, or `all`.
        benchmarks: Names, folders or `Benchmark` objects.
        methods: Names, files, folders or declared functions. `got-cd[k=1,3,5]` is three methods.
        repeats: How many times each cell runs, each on a new sample.
        n: The rows in a sample, or a list of such sizes.
        variants: `raw`, `standardised` or `anonymous`.

    Example:
        >>> Selection("paper", benchmarks="asia", methods="pc[alpha=0.01,0.05]", n=[100, 500]).sizes
        (100, 500)
    """

    suites: Sequence[str] = ("paper",)
    benchmarks: Sequence[str | Path | Benchmark] = ()
    methods: Sequence[MethodSpec] = ()
    repeats: int | None = None
    n: int | Sequence[int] | None = None
    variants: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("suites", "benchmarks", "methods", "variants"):
            if isinstance(value := getattr(self, name), str | Path | Benchmark) or callable(value):
                object.__setattr__(self, name, (value,))
        for name, number in (("repeats", self.repeats), *(("n", n) for n in self.sizes)):
            if number is not None and number < 1:
                raise InputError(f"`{name}` cannot be {number}; give 1 or more.")
        for variant in self.variants:
            if variant not in VARIANTS:
                raise unknown_name("variant", variant, VARIANTS)

    @property
    def sizes(self) -> tuple[int, ...]:
        if self.n is None:
            return ()
        return tuple(self.n) if isinstance(self.n, Sequence) else (self.n,)

    @property
    def has_all_suites(self) -> bool:
        return any(name.strip().casefold() == "all" for name in self.suites)

    @property
    def is_whole(self) -> bool:
        """Whether the suites run just as they are defined."""
        return not (self.benchmarks or self.methods or self.repeats or self.sizes or self.variants)
