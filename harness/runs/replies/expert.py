"""A simulated expert: no language model, but a mistaken belief that answers every prompt."""

from __future__ import annotations

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.graph import Edge, Graph
from harness.graph.dags import without_feedback
from harness.llm.provider import Call, Provider, Reply
from harness.methods import traversal
from harness.methods.builtin import llm_pairwise
from harness.methods.got import got_cd_bfs, whole_graph
from harness.methods.prompting import name_list
from harness.methods.wording import CHOICE_QUESTION
from harness.records.cells import SIMULATED_MODEL
from harness.runs.replies.expert_belief import expert_belief
from harness.runs.replies.expert_orders import reply_about_order

CHARACTERS_A_TOKEN = 4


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
        self._seed = f"{seed} {' '.join(truth.nodes)}"
        self._believed = expert_belief(truth, model, self._seed, shown)
        self.belief, self._noise = self._believed.graph, self._believed.noise

    def complete(self, call: Call) -> Reply:
        chance = random.Random(f"{self._seed} {call.sample} {call.attempt} {call.prompt}")
        reply = reply_about_order(call, self._believed, chance)
        reply = reply or Reply(self._answer(call.prompt, chance))
        text = reply.text[: call.max_tokens * CHARACTERS_A_TOKEN]
        read, written = (-(-len(each) // CHARACTERS_A_TOKEN) for each in (call.prompt, text))
        cut_off = text != reply.text
        return replace(
            reply, text=text, cut_off=cut_off, prompt_tokens=read, completion_tokens=written
        )

    def _answer(self, prompt: str, chance: random.Random) -> str:
        if CHOICE_QUESTION in prompt:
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
