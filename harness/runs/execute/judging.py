"""Judge a method's graph against what the method never sees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from harness.audit.paper import paper_audit
from harness.audit.result import PaperAudit
from harness.data.benchmarks.benchmark import Benchmark
from harness.graph import Graph
from harness.graph.dags import without_feedback
from harness.metrics import fidelity, score_graph
from harness.records.schema import FORMAT, Card, Judgement
from harness.records.store import read_cards
from harness.storage.locations import shipped
from harness.storage.plain_json import storable

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Truth:
    """One sample of a benchmark under its real names, with the reference."""

    data: pd.DataFrame
    reference: Graph
    path: tuple[str, ...]
    discrete: frozenset[str]

    @classmethod
    def of(
        cls, benchmark: Benchmark, n: int | None = None, repeat: int = 0, variant: str = "raw"
    ) -> Truth:
        data = benchmark.sample(n, repeat, variant)
        return cls(data, benchmark.graph, benchmark.path, benchmark.discrete)

    def audit(self, graph: Graph, *, verdict: bool = True) -> PaperAudit | None:
        if not self.path or self.data.empty:
            return None
        protected, outcome = self.path[0], self.path[-1]
        # The verdict's two assumptions are given, as an auditor would give them.
        dag, _ = without_feedback(self.reference)
        before, after = dag.ancestors(protected) - {protected}, dag.descendants(outcome) - {outcome}
        return paper_audit(
            self.data,
            graph,
            protected,
            outcome,
            designated_path=self.path,
            discrete=self.discrete,
            confounders=[name for name in dag.order if name in before],
            after_outcome=[name for name in dag.order if name in after],
            verdict=verdict,
        )


def judge(graph: Graph, truth: Truth) -> Judgement:
    """A record's `metrics`, `audit` and `fidelity`."""
    audit, true_audit = truth.audit(graph), truth.audit(truth.reference, verdict=False)
    scores = audit and fidelity(graph, truth.reference, truth.path, audit, true_audit, truth.data)
    metrics = score_graph(graph, truth.reference)
    return storable({"metrics": metrics, "audit": audit, "fidelity": scores})


def card(benchmark: Benchmark) -> Card:
    """What a report needs to know of a benchmark, so that it needs no benchmark folder."""
    # Its audit needs the data. Without them it is as shipped, or else unknown.
    known = None if benchmark.has_data else read_cards(shipped("results")).get(benchmark.name)
    if known and known["reference_sha256"] == benchmark.reference_sha256:
        return known
    copied = ("name", "title", "domain", "descriptions", "discrete", "codes", "protected")
    copied_too = ("outcome", "path", "roles_from_paper", "stand_in", "sources", "caveats")
    return storable(
        {
            "format": FORMAT,
            **{name: getattr(benchmark, name) for name in (*copied, *copied_too)},
            "nodes": benchmark.graph.nodes,
            "edges": benchmark.graph.edges,
            "n": benchmark.default_n,
            "reference_sha256": benchmark.reference_sha256,
            "audit": Truth.of(benchmark, None if benchmark.has_data else 0).audit(benchmark.graph),
        }
    )
