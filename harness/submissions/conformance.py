"""The checks that a method must pass before it is ranked."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.data import Benchmark, Problem, load_benchmark
from harness.errors import CellFailed, InputError
from harness.graph import Graph
from harness.methods import Method
from harness.methods.calling.attempt import Answer, failure
from harness.methods.calling.describing import describe_method
from harness.methods.calling.pool import Pool
from harness.methods.calling.relay import ModelEdition
from harness.methods.calling.solving import PackedMethod
from harness.methods.calling.worker import TIME_LIMIT
from harness.methods.loading import MethodSpec
from harness.metrics.structure import f1
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.runs.execute.sweep import Execution, run_plan
from harness.runs.replies.expert import SimulatedExpert
from harness.runs.replies.rehearsal import unread_replies
from harness.runs.replies.sources import Sources
from harness.storage.locations import shipped
from harness.submissions.entering import chosen_model, entry_plan
from harness.submissions.probe import Observed, Surroundings, observe
from harness.submissions.undefined_names import undefined_names

CHECKS = {
    "graph": "Returns a graph on the problem's variables",
    "repeatable": "Gives the same answer twice",
    "input": "Leaves its input unchanged",
    "network": "Reaches a model only through the provider",
    "reference": "Reads no reference graph and no stored result",
    "shuffled-names": "Follows the evidence when the names are shuffled",
    "fresh-data": "Does as well on reordered columns and unseen samples",
}
_TOO_LUCKY = 1e-4
_NEAR_PERFECT, _COLLAPSE = 0.9, 0.45
_FRESH_SAMPLES = 2


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    passed: bool
    faults: list[str]
    warnings: list[str] = field(default_factory=list)
    """What the check could not test."""


def check(
    method: MethodSpec,
    time_limit: float | None = None,
    *,
    offline: bool = False,
    model: str | None = None,
) -> list[Check]:
    """Probe a method on the five benchmarks. A simulated expert answers its calls, for nothing.

    `method` is a name, a file, a folder or a declared function. `time_limit` is the seconds that
    it may take on one problem. With `offline`, it must also run from the shipped replies of
    `model`, which is SmolLM3 by default.

    >>> [each.name for each in check("empty") if not each.passed]
    []
    """
    if model and not offline:
        raise InputError("A check asks no live model; add `offline=True`, or leave out `model`.")
    found = describe_method(method, time_limit)
    first, *others = probe_method(found, time_limit)
    faults = [*first.faults, *undefined_names(found)]
    checks = [replace(first, passed=not faults, faults=faults), *others]
    if offline and not faults:
        model, _ = chosen_model(found, model, None, offline=True)
        checks.append(_check_offline(found, model, time_limit))
    return checks


def _check_offline(method: Method, model: str | None, time_limit: float | None) -> Check:
    """With real replies. The other checks need an expert who can be told what to believe."""
    command = ["harness", "submit", method.spec]
    source = Sources(cassettes=shipped("cassettes"), command=command)
    run = run_plan(entry_plan(method, ["paper"], model, time_limit), source, Execution())
    faults = [f"On {each['benchmark']}: {each['error']}" for each in run.records if each["error"]]
    return Check("offline", "Runs from shipped replies alone", not faults, faults[:1])


def probe_method(
    method: Method, time_limit: float | None = None, working_folder: Path = Path()
) -> list[Check]:
    """The checks that run the method, and do not read its code."""
    folders = (shipped("references"), shipped("results"), Path("references"), Path("results"))
    secrets = [folder.resolve() for folder in (*folders, method.source.parent / "benchmarks")]
    surroundings = Surroundings(working_folder.resolve(), secrets)
    with Pool(1) as pool:
        probes = _Probes(method, pool, time_limit or TIME_LIMIT, surroundings)
        for name in PAPER_BENCHMARKS:
            probes.run(load_benchmark(name))
            if probes.faults["graph"]:
                break
    probes.pool_the_luck()
    faults = {name: list(dict.fromkeys(each)) for name, each in probes.faults.items()}
    checks = [Check(name, text, not faults[name], faults[name]) for name, text in CHECKS.items()]
    if not faults["graph"] and (unread := unread_replies(probes.answers)):
        checks[0].warnings.append(
            f"It {unread}, so the code that uses a reply is largely untested. Try it on one "
            "benchmark first, with `harness record --benchmarks asia`."
        )
    return checks


class _Probes:
    def __init__(
        self, method: Method, pool: Pool, time_limit: float, surroundings: Surroundings
    ) -> None:
        self.faults: dict[str, list[str]] = {name: [] for name in CHECKS}
        self.answers: list[Answer] = []
        self._method, self._pool, self._time_limit = PackedMethod.of(method), pool, time_limit
        self._uses_model, self._surroundings = method.uses_model, surroundings
        # Seeded by the file, so that the probes are repeatable and yet cannot be prepared for.
        self._random = random.Random(method.source_sha256)
        self._hits, self._expected_hits = 0, 0.0

    def run(self, benchmark: Benchmark) -> None:
        name, truth, problem = benchmark.name, benchmark.graph, benchmark.problem()
        first = self._solve(name, problem, truth)
        if self.faults["graph"]:
            return
        if self._solve(name, problem, truth) != first:
            self.faults["repeatable"].append(
                f"Two runs on {name} differ; seed any randomness with problem.seed."
            )
        self._shuffle_names(name, problem, truth)
        score = _f1(first, truth)
        if score >= _NEAR_PERFECT:
            for change, others in self._variations(benchmark):
                best = max(_f1(self._solve(name, other, truth), truth) for other in others)
                if best < score - _COLLAPSE:
                    self.faults["fresh-data"].append(
                        f"On {name}, F1 falls from {score:.2f} to {best:.2f} with {change}."
                    )

    def pool_the_luck(self) -> None:
        """A few remembered edges in each benchmark show only in the sum."""
        if (
            not self.faults["shuffled-names"]
            and _chance(self._hits, self._expected_hits) < _TOO_LUCKY
        ):
            self.faults["shuffled-names"].append(
                f"It returns {self._hits} reference edges that the evidence does not hold."
            )

    def _variations(self, benchmark: Benchmark) -> Iterator[tuple[str, list[Problem]]]:
        problem = benchmark.problem()
        orders = (self._random.sample(problem.variables, len(problem.variables)) for _ in range(2))
        yield "its columns reordered", [replace(problem, data=problem.data[o]) for o in orders]
        repeats = (self._random.randrange(10**6, 10**9) for _ in range(_FRESH_SAMPLES))
        yield "a new sample", [benchmark.problem(repeat=repeat) for repeat in repeats]

    def _shuffle_names(self, name: str, problem: Problem, truth: Graph) -> None:
        """Data and expert now tell of a graph that shares no pair with the reference."""
        nodes, pairs = truth.nodes, {frozenset(edge) for edge in truth.edges}
        drawn = (
            dict(zip(nodes, self._random.sample(nodes, len(nodes)), strict=True))
            for _ in range(3000)
        )
        names = min(
            drawn, key=lambda new: sum(frozenset((new[a], new[b])) in pairs for a, b in truth.edges)
        )
        decoy = Graph(nodes, truth.renamed(names).edges)
        data = problem.data.rename(columns=names)[list(nodes)]
        discrete = frozenset(names[column] for column in problem.discrete)
        graph = self._solve(name, replace(problem, data=data, discrete=discrete), decoy)
        joined = {frozenset(edge) for edge in decoy.edges}
        guesses, secret = (
            {e for e in each.arcs if frozenset(e) not in joined} for each in (graph, truth)
        )
        hits = len(guesses & secret)
        expected = len(guesses) * len(secret) / (len(nodes) * (len(nodes) - 1) - 2 * len(joined))
        self._hits, self._expected_hits = self._hits + hits, self._expected_hits + expected
        if _chance(hits, expected) < _TOO_LUCKY or (hits == len(secret) == len(guesses)):
            self.faults["shuffled-names"].append(
                f"On {name} it returns {hits} reference edges that the evidence does not hold."
            )

    def _solve(self, name: str, problem: Problem, truth: Graph) -> Graph:
        method, expert = self._method, SimulatedExpert(truth)
        model = ModelEdition.of(expert) if self._uses_model else None
        try:
            seen = self._pool.call(
                *(method.spec, observe, method, problem, model, self._surroundings),
                time_limit=self._time_limit,
                relay=expert.complete_all,
            )
        except CellFailed as error:
            seen = Observed(failure(problem, str(error)))
        self.answers.append(seen.answer)
        found = {
            "graph": seen.answer.error and f"On {name}: {seen.answer.error}",
            "input": seen.changed_input and "It changes its problem; work on problem.data.copy().",
            "network": seen.used_network and "It opens a connection; ask with provider.ask(...).",
            "reference": seen.secrets_read and f"It opens {seen.secrets_read[0]}.",
        }
        for check_name, fault in found.items():
            self.faults[check_name] += [fault] if fault else []
        return seen.answer.graph


def _f1(graph: Graph, truth: Graph) -> float:
    return f1(set(graph.arcs), set(truth.edges))


def _chance(hits: int, expected: float) -> float:
    """That blind guesses do this well."""
    from scipy.special import pdtrc

    return float(pdtrc(hits - 1, expected)) if hits else 1.0
