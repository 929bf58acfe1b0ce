"""The region between the protected attribute and the outcome, and what settles its paths.

Every edition asks its questions from here, so a change to what is asked needs a new edition.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import networkx as nx
import numpy as np

from harness.editions.tally import Tally
from harness.graph import Edge, Graph, TraceStep, acyclic_subset
from harness.llm.provider import Provider
from harness.methods.builtin.llm_pairwise import ask_pairs
from harness.methods.questions import causes_question, effects_question
from harness.sentences import Sentence

# An audit assumes that nothing causes S and that Y causes nothing. Here the data can overrule it.
AGAINST_A_CAUSE_OF_S, AGAINST_AN_EFFECT_OF_Y = -6.0, -3.0
CONNECTED = 0.75
"""How sure the evidence must be of some path before the graph shows any."""
SETTLED, RULED_OUT = 0.9, 0.1
LIKELY_IN_THE_REGION = 0.3
MOST_PAIRS_ASKED = 5
_MOST_PATHS_A_GRAPH, _MOST_PATHS_REPORTED = 200, 10

Path = tuple[str, ...]


class Region:
    def __init__(self, votes: Tally, protected: str, outcome: str) -> None:
        self._votes, self._protected, self._outcome = votes, protected, outcome
        self._chances = np.zeros((0, 0))
        self._paths: dict[Path, float] = {}
        self._on_a_path: dict[Edge, float] = {}
        self._connected = 0.0

    def ask_about_ends(self, provider: Provider) -> None:
        """What S causes, and what causes Y."""
        problem, start, end = self._votes.problem, self._protected, self._outcome
        questions = [
            effects_question(provider.edition, problem, start),
            causes_question(provider.edition, problem, end),
        ]
        ends = (
            {name: (start, name) for name in problem.variables if name != start},
            {name: (name, end) for name in problem.variables if name != end},
        )
        for edges, names in zip(ends, provider.read(questions), strict=True):
            if names is not None:
                self._votes.vote([edges[n] for n in names if n in edges], edges.values())
        self._votes.trace.append({"step": "Ask what S causes and what causes Y"})

    def ask_about_doubtful_edges(self, provider: Provider) -> None:
        doubt = {edge: share * (1 - share) for edge, share in sorted(self._on_a_path.items())}
        ranked = sorted(doubt, key=lambda edge: -doubt[edge])
        doubtful = (edge for edge in ranked if RULED_OUT < self._on_a_path[edge] < SETTLED)
        pairs = list(dict.fromkeys((min(edge), max(edge)) for edge in doubtful))[:MOST_PAIRS_ASKED]
        answers = ask_pairs(self._votes.problem, provider, pairs)
        for (first, second), answer in zip(pairs, answers, strict=True):
            if answer is not None:
                self._votes.vote(answer, [(first, second), (second, first)])
        note = Sentence("pairs-in-doubt", pairs=pairs) if pairs else Sentence("no-pair-in-doubt")
        self._votes.trace.append({"step": "Ask about doubtful edges", "note": note})

    def weigh(self) -> None:
        """Test the region on the data: the share of the posterior's DAGs that hold each path."""
        names, index = self._votes.names, self._votes.index
        leaning = np.zeros((len(names), len(names)))
        leaning[:, index[self._protected]] += AGAINST_A_CAUSE_OF_S
        leaning[index[self._outcome]] += AGAINST_AN_EFFECT_OF_Y
        posterior = self._votes.weigh(leaning)
        drawn = [
            list(self._paths_in([(names[cause], names[effect]) for cause, effect in dag]))
            for dag in posterior.dags()
        ]
        paths = Counter(path for each in drawn for path in each)
        edges = Counter(e for each in drawn for e in {e for path in each for e in pairwise(path)})
        self._chances, self._connected = posterior.edges(), sum(map(bool, drawn)) / len(drawn)
        self._paths = {path: count / len(drawn) for path, count in paths.most_common()}
        self._on_a_path = {edge: count / len(drawn) for edge, count in edges.items()}

    def graph(self) -> Graph:
        likely = self._votes.ranked(self._chances)
        if self._connected >= CONNECTED:
            best = next(iter(self._paths))
            near = [p for p, share in self._paths.items() if share >= LIKELY_IN_THE_REGION]
            first = [edge for path in (best, *near) for edge in pairwise(path)]
            edges = list(dict.fromkeys([*first, *likely]))
        else:
            # A closing edge from Y to S makes each edge that would complete a path a cycle.
            edges = acyclic_subset([(self._outcome, self._protected), *likely])[1:]
            edges += [edge for edge in likely if edge == (self._outcome, self._protected)]
        self._votes.trace += self._findings()
        return self._votes.graph(edges, self._chances, self._summary())

    def _findings(self) -> list[TraceStep]:
        return [
            {
                "step": "Settled path" if share >= SETTLED else "Open path",
                "note": Sentence("path-share", path=path, percent=round(100 * share)),
                "path": path,
                "probability": round(share, 3),
            }
            for path, share in islice(self._paths.items(), _MOST_PATHS_REPORTED)
            if share > RULED_OUT
        ]

    def _summary(self) -> str:
        settled = [path for path, share in self._paths.items() if share >= SETTLED]
        unsettled = sum(RULED_OUT < share < SETTLED for share in self._paths.values())
        return Sentence(
            "paths-found",
            percent=round(100 * self._connected),
            protected=self._protected,
            outcome=self._outcome,
            settled=settled[:_MOST_PATHS_REPORTED],
            open=unsettled,
        )

    def _paths_in(self, edges: Sequence[Edge]) -> Iterator[Path]:
        dag = nx.DiGraph(edges)
        dag.add_nodes_from([self._protected, self._outcome])
        # Without dead ends, the time taken follows the number of paths that are read.
        dag.remove_nodes_from(set(dag) - nx.ancestors(dag, self._outcome) - {self._outcome})
        if self._protected in dag:
            paths = nx.all_simple_paths(dag, self._protected, self._outcome)
            yield from map(tuple, islice(paths, _MOST_PATHS_A_GRAPH))
