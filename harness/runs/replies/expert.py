"""A simulated expert: no language model, but a mistaken graph that answers every prompt.

Its belief keeps a share `accuracy` of the true edges. Of the others a third are reversed and the
rest missing, and as many are invented as are missing, so its precision and recall both equal the
accuracy. Half of the invented edges are indirect causes taken for direct ones.
"""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

from harness.errors import InputError
from harness.graph import Edge, Graph
from harness.graph.dags import Dag, without_feedback
from harness.llm.provider import Call, Provider, Reply
from harness.methods import traversal
from harness.methods.builtin import llm_pairwise
from harness.methods.got import got_cd_bfs, whole_graph
from harness.methods.prompting import name_list
from harness.records.cells import SIMULATED_MODEL

ACCURACY = 0.75
NOISE = 0.05
"""The chance that a sample forgets an edge. As many random edges slip in, on average."""
CHARACTERS_A_TOKEN = 4


def expert_settings(model: str) -> dict[str, float]:
    """The numbers in a name such as `simulated-expert[accuracy=0.5,noise=0]`."""
    settings = {"accuracy": ACCURACY, "noise": NOISE}
    given = model.removeprefix(SIMULATED_MODEL).replace(" ", "")
    for entry in given.removeprefix("[").removesuffix("]").split(",") if given else ():
        found = re.fullmatch(r"(accuracy|noise)=(\d*\.?\d+)", entry)
        if not found or float(found[2]) > 1:
            raise InputError(
                f"{model} is no simulated expert; write {SIMULATED_MODEL}[accuracy=0.75,noise=0.05]"
                ", with numbers from 0 to 1."
            )
        settings[found[1]] = float(found[2])
    return settings


class SimulatedExpert(Provider):
    """`seed` fixes the belief. `shown` gives the names that prompts use, if they are others."""

    def __init__(
        self,
        truth: Graph,
        model: str = SIMULATED_MODEL,
        seed: int = 0,
        shown: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(model)
        settings = expert_settings(model)
        self._noise, self._seed = settings["noise"], f"{seed} {' '.join(truth.nodes)}"
        edges = _mistaken(truth, settings["accuracy"], random.Random(self._seed))
        self.belief = Graph(truth.nodes, edges)
        if shown:
            self.belief = self.belief.renamed(shown)

    def complete(self, call: Call) -> Reply:
        chance = random.Random(f"{self._seed} {call.sample} {call.attempt} {call.prompt}")
        text, room = self._answer(call.prompt, chance), call.max_tokens * CHARACTERS_A_TOKEN
        tokens = (-(-len(each) // CHARACTERS_A_TOKEN) for each in (call.prompt, text[:room]))
        return Reply(text[:room], len(text) > room, False, *tokens)

    def _answer(self, prompt: str, chance: random.Random) -> str:
        if llm_pairwise.QUESTION in prompt:
            return self._choice(prompt, chance)
        edges = self._recalled(chance)
        names = self._names(prompt, edges)
        if names is not None:
            if got_cd_bfs.UNION_ONLY in prompt:
                offered = ", ".join(re.findall(r"^Candidate \d+: (.*)", prompt, re.MULTILINE))
                names = [name for name in names if name in offered.split(", ")]
            return name_list(names)
        if whole_graph.BLOCK in prompt:
            block = prompt.partition(whole_graph.BLOCK)[2].partition(".\n")[0].split(", ")
            edges = [edge for edge in edges if edge[1] in block]
        lines = [f"{cause} -> {effect}" for cause, effect in edges]
        if whole_graph.UNION_ONLY in prompt:
            candidates = set(prompt.splitlines())
            lines = [line for line in lines if line in candidates]
        numbered = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
        return "\n".join([*numbered, "END"]) if lines else "none"

    def _names(self, prompt: str, edges: Sequence[Edge]) -> list[str] | None:
        """The answer to a question that asks for variables, if the prompt holds one."""
        nodes = self.belief.nodes
        if traversal.ROOTS_QUESTION in prompt:
            caused = {effect for _, effect in edges}
            return [node for node in nodes if node not in caused]
        request = prompt.rpartition("\n\n")[2]
        for node in nodes:
            if traversal.EFFECTS_QUESTION.format(node=node) in request:
                return [effect for cause, effect in edges if cause == node]
            if traversal.CAUSES_QUESTION.format(node=node) in request:
                return [cause for cause, effect in edges if effect == node]
        return None

    def _choice(self, prompt: str, chance: random.Random) -> str:
        letters = "ABC" if llm_pairwise.NEITHER in prompt else "AB"
        if chance.random() < self._noise:
            return chance.choice(letters)
        options = [
            (letter, *prompt.partition(f"\n{letter}. ")[2].partition("\n")[0].split(" causes ", 1))
            for letter in "AB"
        ]
        for letter, cause, effect in options:
            if (cause, effect) in self.belief.edges:
                return letter
        if "C" in letters:
            return "C"
        dag, _ = without_feedback(self.belief)
        upstream = [letter for letter, cause, effect in options if effect in dag.descendants(cause)]
        return chance.choice(upstream or list(letters))

    def _recalled(self, chance: random.Random) -> list[Edge]:
        nodes, believed = self.belief.nodes, self.belief.edges
        edges = [edge for edge in believed if chance.random() >= self._noise]
        for _ in believed:
            if chance.random() < self._noise:
                cause, effect = chance.sample(nodes, 2)
                edges.append((cause, effect))
        chance.shuffle(edges)
        return list(dict.fromkeys(edges))


def _mistaken(truth: Graph, accuracy: float, chance: random.Random) -> list[Edge]:
    def whole(number: float) -> int:
        return int(number + chance.random())

    edges = chance.sample(truth.edges, len(truth.edges))
    wrong = whole((1 - accuracy) * len(edges))
    flipped = whole(wrong / 3)
    belief = edges[wrong:] + [(effect, cause) for cause, effect in edges[:flipped]]
    dag = Dag(truth.nodes, truth.edges)
    below = {node: dag.descendants(node) for node in truth.nodes}
    taken = {frozenset(edge) for edge in truth.edges}
    pairs = list(permutations(truth.nodes, 2))
    chance.shuffle(pairs)

    def invent(candidates: Iterable[Edge], count: int) -> None:
        for pair in candidates:
            if len(belief) < count and frozenset(pair) not in taken:
                taken.add(frozenset(pair))
                belief.append(pair)

    indirect = [(cause, effect) for cause, effect in pairs if effect in below[cause]]
    invent(indirect, len(belief) + whole((wrong - flipped) / 2))
    invent([(cause, effect) for cause, effect in pairs if effect not in below[cause]], len(edges))
    return belief
