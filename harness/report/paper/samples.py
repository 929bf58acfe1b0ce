"""`PaperSample`: the runs on one draw of the paper's benchmarks, on which a claim can be tested."""

from __future__ import annotations

from dataclasses import dataclass, field

from harness.audit.result import PaperAudit
from harness.records import Results
from harness.records.migrate import awaits_rescoring
from harness.records.paper_names import ONE_PROMPT
from harness.records.schema import Record
from harness.report.paper.audit_figures import RESCORE
from harness.report.views import is_current, title_of

Place = tuple[str, str]
"""A benchmark and a method."""

_IN_WORDS = {
    "pc": "PC",
    "ges": "GES",
    "notears": "NOTEARS",
    "dagma": "DAGMA",
    "llm-pairwise": "LLM-pairwise",
    "llm-bfs": "LLM-BFS",
    "got-cd-bfs": "GoT-CD-BFS",
    "got-cd": "GoT-CD",
    ONE_PROMPT: "GoT-CD with one prompt",
    "got-cd[k=1]": "GoT-CD at k=1",
    "got-cd[k=5]": "GoT-CD at k=5",
    "got-cd[union=false]": "GoT-CD without the union constraint",
    "reference": "The reference graph",
}


def in_words(method: str) -> str:
    """A method as the paper calls it."""
    return _IN_WORDS.get(method, method)


class Undecided(Exception):
    """The runs that a test needs are absent, or failed. Its text says which."""


@dataclass(frozen=True)
class PaperSample:
    results: Results
    runs: dict[Place, Record] = field(default_factory=dict)

    def title(self, benchmark: str) -> str:
        return title_of(self.results, benchmark)

    def run(self, benchmark: str, method: str) -> Record:
        """A failed run has no path and beats nobody, which must not count for a claim."""
        record = self.runs.get((benchmark, method))
        if record is None or record["status"] == "failed":
            fate = "failed" if record else "was not run"
            raise Undecided(f"{in_words(method)} {fate} on {self.title(benchmark)}.")
        return record

    def f1(self, benchmark: str, method: str) -> float:
        return self.run(benchmark, method)["metrics"]["f1"]

    def audit(self, benchmark: str, method: str) -> PaperAudit:
        if method == "reference":
            card = self.results.cards.get(benchmark)
            audit = card["audit"] if card else None
        else:
            record = self.run(benchmark, method)
            if awaits_rescoring(record):
                raise Undecided(f"The audit of {in_words(method)} is {RESCORE}.")
            audit = record["audit"]
        if audit is None:
            raise Undecided(f"These results hold no audit of {self.title(benchmark)}.")
        return audit


def samples_of(results: Results, model: str | None) -> list[PaperSample]:
    """The locked sample, which is the paper's protocol, and then each further repeat of it."""
    by_repeat = {0: PaperSample(results)}
    for record in sorted(results.records, key=lambda record: record["suite"] == "paper"):
        card = results.cards.get(record["benchmark"])
        usual = card and (record["variant"], record["n"]) == ("raw", card["n"])
        if usual and record["model"] in (None, model) and is_current(results, record):
            sample = by_repeat.setdefault(record["repeat"], PaperSample(results))
            sample.runs[record["benchmark"], record["method"]] = record
    return [by_repeat[repeat] for repeat in sorted(by_repeat)]
