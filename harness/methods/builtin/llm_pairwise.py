"""LLM-pairwise: one independent question for each pair of variables."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from harness.data.problem import Problem
from harness.graph import Edge, Graph
from harness.llm.provider import Call, Provider, Question
from harness.methods.prompting import seeded_order
from harness.methods.registry import method
from harness.methods.replies import read_direction
from harness.methods.wording import wording

NEITHER = "Neither directly causes the other"


@method("llm-pairwise", uses_model=True, uses_data="stats")
def llm_pairwise(problem: Problem, provider: Provider, *, stats: bool = False) -> Graph:
    """Ask of each pair whether one causes the other; `stats` adds their correlation."""
    answers = ask_pairs(problem, provider, list(combinations(problem.variables, 2)), stats=stats)
    edges = [edge for answer in answers if answer for edge in answer]
    return Graph(problem.variables, edges, trace=[{"step": "Ask each pair", "added": edges}])


def ask_pairs(
    problem: Problem,
    provider: Provider,
    pairs: Sequence[Edge],
    *,
    stats: bool = False,
    forced: bool = False,
) -> list[list[Edge] | None]:
    """For each pair, its edge or none. A `forced` question does not offer "neither"."""
    return provider.read(
        [_question(problem, seeded_order(problem, pair), stats, forced) for pair in pairs]
    )


def _question(problem: Problem, pair: Edge, stats: bool, forced: bool) -> Question[list[Edge]]:
    first, second = pair
    options = {"A": f"{first} causes {second}", "B": f"{second} causes {first}"}
    if not forced:
        options["C"] = NEITHER
    lines = [f"{letter}. {wording}" for letter, wording in options.items()]
    if stats:
        from harness.methods.association import association

        lines.insert(0, f"In the data, {first} and {second} show {association(problem, *pair)}.")
    text, again = wording().choice(problem, lines, "A or B" if forced else "A, B or C")
    return Question(Call(text), partial(_chosen_edge, pair, options), again)


def _chosen_edge(pair: Edge, options: dict[str, str], text: str) -> list[Edge] | None:
    """The edge, or none, that a reply chooses. Option A is `pair`, and B its reverse."""
    meanings: dict[str, list[Edge]] = {"A": [pair], "B": [(pair[1], pair[0])], "C": []}
    letter = read_direction(text, options, pair)
    return meanings[letter] if letter else None
