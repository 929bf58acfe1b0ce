"""A scripted model that knows the true graph must score an F1 of 1, however wordy it is."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from harness import Graph, Problem, Provider
from harness.methods import list_methods, load_method
from harness.runs.replies.expert import SimulatedExpert

NAMES = ["Age", "Blood Pressure", "Diet", "Sleep", "Weight"]
TRUTH = Graph(NAMES, [("Age", "Weight"), ("Diet", "Weight"), ("Weight", "Blood Pressure")])
# A bank's answer is one token, so it has no style. test_bank.py has its truthful model.
METHODS = [each.name for each in list_methods() if each.uses_model and not each.asks_only_bank]


def numbered(edges):
    return "\n".join(f"{n}. {a} -> {b}" for n, (a, b) in enumerate(edges, 1)) or "none"


def table(edges):
    causes = {effect: [a for a, b in edges if b == effect] for _, effect in edges}
    rows = [f"| {effect} | {', '.join(found)} |" for effect, found in causes.items()]
    return "\n".join(["| Variable | Direct causes |", "|---|---|", *rows]) if rows else "none"


def mermaid(edges):
    rows = [f"  {a[0]}[{a}] --> {b[0]}[{b}]" for a, b in edges]
    return "\n".join(["```mermaid", "graph TD", *rows, "```"]) if rows else "none"


def with_entry(edges, entry):
    return f"{numbered(edges)}\n{len(edges) + 1}. {entry}"


# Each takes the true answer and something false.
EDGE_STYLES = [
    lambda e, x: f"Removed edges:\n- {x} (impossible)\n\nImproved graph:\n{numbered(e)}\n",
    lambda e, x: f"{numbered(e)}\n\nRemoved:\n- {x}",
    lambda e, x: f"I reversed {x}.\n\n{numbered(e)}\n",
    lambda e, x: with_entry(e, f"{x} (removed, as it is backwards)"),
    lambda e, x: with_entry(e, f"~~{x}~~"),
    lambda e, x: f"{x} is not direct, so I leave it out.\n{numbered(e)}\n",
    lambda e, x: f"Draft:\n1. {x}\n\nWait, that is indirect.\n\nFinal answer:\n{numbered(e)}\n",
    lambda e, x: f"Nothing suggests that {x.replace('->', 'influences')}.\n<Answer>{e}</Answer>",
    lambda e, x: table(e),
    lambda e, x: mermaid(e),
    lambda e, x: json.dumps({"edges": e, "removed": [x.split(" -> ")]}),
]
NAME_STYLES = [
    lambda n, x: f"{', '.join(n) or 'none'}\n\n{x} is affected only indirectly.",
    lambda n, x: f"{', '.join(n) or 'none'}\n\nIt can't change {x}.",
    lambda n, x: "\n".join([f"- {x}: No", *([f"- {name}: Yes" for name in n] or ["none"])]),
    lambda n, x: f"{x} is a choice.\n<Answer>{', '.join(n)}</Answer>",
    lambda n, x: f"**{', '.join(n) or 'none'}**\n\n{x} is only correlated.",
]
CHOICE_STYLES = [
    lambda c, x, o: f"{c}\n\nOption {x} is implausible.",
    lambda c, x, o: f"The answer is {c}. Option {x} is impossible.",
    lambda c, x, o: f"Option {x} is impossible. So the likeliest statement is **{c}**.",
    lambda c, x, o: f"The final answer is $\\boxed{{\\text{{{c}}}}}$",
    lambda c, x, o: (
        "".join(f"{k}. {o[k]}: {'im' * (k != c)}plausible.\n" for k in o) + f"\n**{c}**"
    ),
    lambda c, x, o: f"{o[x]} only through Diet, so **{c}**.",
]


class Wordy(SimulatedExpert):
    def __init__(self, style):
        super().__init__(TRUTH, "simulated-expert[accuracy=1,noise=0]")
        self.style = style

    def complete(self, call):
        reply = super().complete(call)
        if call.options:
            return reply
        question = call.messages[-1]["content"]
        plain = re.sub(r"(?s).*<answer>|</answer>", "", reply.text).strip()
        return replace(reply, text=self._restyled(plain, question))

    def _restyled(self, plain, question):
        def styled(styles, *arguments):
            return styles[self.style % len(styles)](*arguments)

        if options := dict(re.findall(r"^([A-D])\. (.*)", question, re.MULTILINE)):
            return styled(CHOICE_STYLES, plain, "A" if plain != "A" else "B", options)
        if "Cause -> Effect" in question:
            shown = re.findall(r"^- (.*)", question, re.MULTILINE)
            false = next(
                (a, b) for a in shown for b in shown if a != b and (a, b) not in TRUTH.edges
            )
            return styled(EDGE_STYLES, re.findall(r"\d\. (.*) -> (.*)", plain), " -> ".join(false))
        names = [name for name in plain.split(", ") if name in NAMES]
        last = question.rpartition("\n\n")[2].partition("?")[0]
        others = [name for name in NAMES if name not in names and name not in last]
        return styled(NAME_STYLES, names, others[0] if others else "Height")


@pytest.fixture(scope="module")
def problem():
    noise = np.random.default_rng(0).normal(size=(500, len(NAMES)))
    # Exactly uncorrelated, so that no method that uses the data meets a false dependence.
    noise = np.linalg.qr(noise - noise.mean(axis=0))[0] * len(noise) ** 0.5
    data = pd.DataFrame(noise, columns=NAMES)
    for cause, effect in TRUTH.edges:
        data[effect] += data[cause]
    return Problem(data, protected="Age", outcome="Blood Pressure")


@pytest.mark.parametrize("name", METHODS)
def test_a_truthful_model_gives_the_true_graph_in_every_style(name, problem):
    for style in range(len(EDGE_STYLES)):
        model = Provider(Wordy(style))
        graph = load_method(name)(problem, model)
        assert (set(graph.edges), graph.undirected) == (set(TRUTH.edges), ()), style
        assert model.usage.calls == model.usable_replies > 0, style
