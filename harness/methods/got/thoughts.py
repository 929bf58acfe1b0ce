"""Graph-of-Thoughts operations. A thought is a list of edges, as a model proposed it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from harness.errors import InputError
from harness.graph import Edge, GrowingDag, TraceStep, acyclic_subset
from harness.graph.trace import Candidate, Dropped
from harness.llm.provider import Provider, Question
from harness.sentences import Sentence

UNKNOWN_VARIABLE = -5
SELF_LOOP = -3
WELL_FORMED_EDGE = 1
ACYCLIC = 3
CYCLIC = -4
SPARSEST, DENSEST = 0.5, 2.5
# Larger than an edge's reward, so that growing past the upper bound lowers the score.
EACH_EDGE_OUT_OF_BOUNDS = -2

Trace = list[TraceStep]


class ThoughtTask(Protocol):
    """What the thoughts are about: how to ask for them, read them and judge them."""

    def generate(self) -> Question[list[Edge]]: ...
    def aggregate(
        self, candidates: Sequence[Sequence[Edge]], union: bool
    ) -> Question[list[Edge]]: ...
    def improve(self, edges: Sequence[Edge]) -> Question[list[Edge]] | None:
        """None if the thought is to stand as it is."""

    def well_formed(self, edges: Sequence[Edge]) -> list[Edge]: ...
    def scores(self, thoughts: Sequence[Sequence[Edge]]) -> list[float]: ...


@dataclass
class Reasoning:
    """The state that the operations pass along."""

    task: ThoughtTask
    provider: Provider
    thoughts: list[list[Edge]] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    union: list[Edge] | None = None
    """The well-formed edges of the Generate candidates that were kept."""
    trace: Trace = field(default_factory=list)

    def run(self, *operations: Operation) -> Reasoning:
        for operation in operations:
            operation(self)
        return self

    @property
    def edges(self) -> list[Edge]:
        """The well-formed edges of all current thoughts."""
        return self.task.well_formed([edge for thought in self.thoughts for edge in thought])

    def ask(self, question: Question[list[Edge]], samples: int = 1) -> list[list[Edge] | None]:
        return self.provider.read([question.drawn(sample) for sample in range(samples)])

    def revise(
        self, step: str, edges: list[Edge], note: str = "", refused: Sequence[Dropped] = ()
    ) -> None:
        """Replace the thoughts with one, and trace the difference."""
        before, after = self.edges, self.task.well_formed(edges)
        dropped: list[Dropped] = [
            {"edge": edge, "reason": Sentence("left-out")} for edge in before if edge not in after
        ]
        entry: TraceStep = {
            "step": step,
            "added": [edge for edge in after if edge not in before],
            "dropped": [*dropped, *refused],
        }
        if note:
            entry["note"] = note
        self.trace.append(entry)
        self.thoughts, self.scores = [edges], []


Operation = Callable[[Reasoning], None]


@dataclass(frozen=True)
class Generate:
    k: int

    def __call__(self, state: Reasoning) -> None:
        answers = state.ask(state.task.generate(), self.k)
        state.thoughts = [answer for answer in answers if answer is not None]
        note = Sentence("replies-read", read=len(state.thoughts), asked=self.k)
        state.trace.append({"step": "Generate", "note": note})


@dataclass(frozen=True)
class ScoreThoughts:
    def __call__(self, state: Reasoning) -> None:
        state.scores = state.task.scores(state.thoughts)


@dataclass(frozen=True)
class KeepBestN:
    n: int

    def __call__(self, state: Reasoning) -> None:
        # The sort is stable, so a tie keeps the earlier candidate.
        kept = sorted(range(len(state.scores)), key=lambda index: -state.scores[index])[: self.n]
        candidates: list[Candidate] = [
            {"edges": list(dict.fromkeys(thought)), "score": score}
            for thought, score in zip(state.thoughts, state.scores, strict=True)
        ]
        entry: TraceStep = {
            "step": f"Score, KeepBestN({self.n})",
            "candidates": candidates,
            "kept": kept,
        }
        state.thoughts = [state.thoughts[index] for index in kept]
        state.scores = [state.scores[index] for index in kept]
        if state.union is None:
            entry["added"] = state.union = state.edges
        state.trace.append(entry)


@dataclass(frozen=True)
class Aggregate:
    union: bool = True
    """Whether the merged graph may hold only edges that a candidate proposed."""

    def __call__(self, state: Reasoning) -> None:
        union = state.edges
        if not union:
            return
        candidates = [state.task.well_formed(thought) for thought in state.thoughts]
        [answer] = state.ask(state.task.aggregate(candidates, self.union))
        merged = state.task.well_formed(answer or [])
        outside = [edge for edge in merged if self.union and edge not in union]
        refused: list[Dropped] = [
            {"edge": e, "reason": Sentence("in-no-candidate")} for e in outside
        ]
        merged = [edge for edge in merged if edge not in outside]
        note = "" if merged else Sentence("nothing-merged")
        state.revise("Aggregate", merged or union, note, refused=refused)


@dataclass(frozen=True)
class Improve:
    def __call__(self, state: Reasoning) -> None:
        if not (question := state.thoughts and state.task.improve(state.edges)):
            return
        [answer] = state.ask(question)
        if answer and state.task.well_formed(answer):
            state.revise("Improve", answer)
        else:
            state.revise("Improve", state.union or [], Sentence("nothing-improved"))


def chain(k: int, union: bool = True, improve: bool = True) -> list[Operation]:
    """Equation 1 of the paper."""
    return [
        Generate(k),
        ScoreThoughts(),
        KeepBestN(min(2, k)),
        Aggregate(union),
        *([Improve()] if improve else []),
        ScoreThoughts(),
        KeepBestN(1),
    ]


def require_branches(k: int) -> None:
    if k < 1:
        raise InputError(f"The branch factor k cannot be {k}; give 1 or more.")


def well_formed(edges: Sequence[Edge], variables: Collection[str]) -> list[Edge]:
    known = set(variables)
    return [edge for edge in dict.fromkeys(edges) if edge[0] != edge[1] and known >= set(edge)]


def coherence(edges: Sequence[Edge], variables: Collection[str], size: int) -> float:
    """The paper's score. The density prior is for a graph on `size` variables."""
    count = len(well_formed(edges, variables))
    out_of_bounds = max(0, SPARSEST * size - count, count - DENSEST * size)
    for_size = WELL_FORMED_EDGE * count + EACH_EDGE_OUT_OF_BOUNDS * out_of_bounds
    return soundness(edges, variables) + for_size


def soundness(edges: Sequence[Edge], variables: Collection[str]) -> float:
    """The part of that score which does not depend on the number of edges."""
    distinct, sound, known = set(edges), well_formed(edges, variables), set(variables)
    unknown = sum(not known >= set(edge) for edge in distinct)
    return float(
        UNKNOWN_VARIABLE * unknown
        + SELF_LOOP * (len(distinct) - len(sound) - unknown)
        + (ACYCLIC if len(acyclic_subset(sound)) == len(sound) else CYCLIC)
    )


def project(states: Sequence[Reasoning], dag: GrowingDag) -> TraceStep:
    """Add the core to `dag` in emitted order, then Improve's additions one by one."""
    edges = [(edge, edge in (state.union or ())) for state in states for edge in state.edges]
    dropped: list[Dropped] = []
    for edge, in_core in sorted(edges, key=lambda entry: not entry[1]):
        if not dag.add(edge):
            reason = Sentence("closes-cycle") if in_core else Sentence("addition-closes-cycle")
            dropped.append({"edge": edge, "reason": reason})
    return {"step": "Project", "dropped": dropped}
