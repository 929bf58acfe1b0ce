"""`Benchmark`: a reference graph, and the samples that methods are run on."""

from __future__ import annotations

import hashlib
import shlex
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from harness.data.benchmarks.downloads import Download
from harness.data.benchmarks.sampling import Seed, numbered
from harness.data.problem import Engine, Problem
from harness.errors import InputError, unknown_name
from harness.graph import Edge, Graph
from harness.storage.locations import shipped

VARIANTS = ("raw", "standardised", "anonymous")
Sampler = Callable[[int, Seed], pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Benchmark:
    """A benchmark folder, read and checked. `load_benchmark` makes one."""

    name: str
    title: str
    folder: Path
    """For a benchmark that is one BIF file, that file."""
    graph: Graph = field(repr=False)
    descriptions: Mapping[str, str] = field(repr=False)
    domain: str
    path: tuple[str, ...]
    """The designated path, from the protected attribute to the outcome. It may be empty."""
    roles_from_paper: bool
    stand_in: bool
    sources: tuple[str, ...] = field(repr=False)
    caveats: tuple[str, ...] = field(repr=False)
    discrete: frozenset[str] = field(repr=False)
    levels: Mapping[str, tuple[str, ...]] = field(repr=False)
    """The label of each state code, for each discrete variable."""
    weights: Mapping[Edge, float] = field(repr=False)
    default_n: int
    reference_sha256: str
    """Changes with anything that a result depends on: graph, model, data, wording or roles."""
    _data: pd.DataFrame | None = field(repr=False)
    _sampler: Sampler | None = field(repr=False)
    download: Download | None = field(default=None, repr=False)
    """Where its data come from, if they must be fetched."""

    @property
    def has_data(self) -> bool:
        """False until its data are fetched. Till then it has no samples, and no `levels`."""
        return self._data is not None or self._sampler is not None

    def require_data(self) -> None:
        """Raise an `InputError` that says how to fetch the data, unless they are there."""
        if not self.has_data:
            place = self.name if self.folder.parent == shipped("references") else self.folder
            word = shlex.quote(str(place))
            raise InputError(
                f"The data of {self.name} are not on this computer yet; run `harness fetch {word}` "
                f"once, or `harness fetch {word} --from FILE` if you have them."
            )

    @property
    def protected(self) -> str | None:
        return self.path[0] if self.path else None

    @property
    def outcome(self) -> str | None:
        return self.path[-1] if self.path else None

    @property
    def codes(self) -> dict[str, str]:
        """Each name's code under `anonymous`. A hash orders them, so they give no hint."""
        shuffled = sorted(self.graph.nodes, key=lambda name: hashlib.sha256(name.encode()).digest())
        return dict(zip(shuffled, numbered("V", len(shuffled)), strict=True))

    def sample(self, n: int | None = None, repeat: int = 0, variant: str = "raw") -> pd.DataFrame:
        """The data of one cell, always under the real names and in the graph's order.

        Repeat 0 at `default_n` rows is the locked sample. A sample of 0 rows needs no data.
        """
        if variant not in VARIANTS:
            raise unknown_name("variant", variant, VARIANTS)
        if n == 0:
            return pd.DataFrame(columns=list(self.graph.nodes), dtype=float)
        frame = self._rows(self.default_n if n is None else n, repeat)
        if variant == "standardised":
            for name in self.graph.nodes:
                if name not in self.discrete:
                    values = frame[name].to_numpy(dtype=float)
                    frame[name] = ((values - values.mean()) / (values.std() or 1)).round(6) + 0.0
        return frame

    def problem(
        self, variant: str = "raw", n: int | None = None, repeat: int = 0, engine: Engine = "fast"
    ) -> Problem:
        """What a method is given. Under `anonymous` the columns are `codes`, from V01 on."""
        shown = self.codes if variant == "anonymous" else {name: name for name in self.graph.nodes}
        return Problem(
            data=self.sample(n, repeat, variant)[list(shown)].rename(columns=shown),
            descriptions={
                label: self.descriptions[name]
                for name, label in shown.items()
                if name in self.descriptions
            },
            domain=self.domain,
            protected=self.protected and shown[self.protected],
            outcome=self.outcome and shown[self.outcome],
            seed=repeat,
            discrete=frozenset(shown[name] for name in self.discrete),
            engine=engine,
        )

    def _rows(self, n: int, repeat: int) -> pd.DataFrame:
        self.require_data()
        if n < 0:
            raise InputError(f"A sample cannot have {n} rows; ask for 1 or more.")
        if not 0 <= repeat < 2**32:
            raise InputError(f"There is no repeat {repeat}; repeats are numbered from 0.")
        if self._data is not None and repeat == 0 and n == len(self._data):
            return self._data.copy()
        # The names are in the seed so that benchmarks of one size do not share their noise.
        seed = [repeat, zlib.crc32("\n".join(self.graph.nodes).encode())]
        if self._sampler is not None:
            return self._sampler(n, seed)
        assert self._data is not None
        held = len(self._data)
        if n > held:
            raise InputError(
                f"The benchmark {self.name} has {held:,} rows and no model to draw more from; "
                f"ask for at most {held:,}, not {n:,}."
            )
        rows = np.random.RandomState(seed).choice(held, n, replace=n == held)
        return self._data.iloc[np.sort(rows)].reset_index(drop=True)
