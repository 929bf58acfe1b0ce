"""Pairwise questions as Kıcıman et al. put them for a whole graph (arXiv 2305.00050)."""

from itertools import combinations

from harness.data.problem import Problem
from harness.graph import Edge, Graph
from harness.llm.editions import at_least_edition
from harness.llm.provider import Call, Provider, Question
from harness.methods.builtin.llm_pairwise import NEITHER
from harness.methods.prompting import expertise, seeded_order, variable_list
from harness.methods.registry import method
from harness.methods.replies import read_choice
from harness.methods.wording import CHOICE_QUESTION, REASON_FIRST, wording

FORMAT = f"{REASON_FIRST}: one letter. Use this form:\nReasoning: ...\n<answer>...</answer>"
BOTH = "Each directly causes the other"


@method("llm-pairwise-cot", uses_model=True, uses_data=False)
def llm_pairwise_cot(problem: Problem, provider: Provider) -> Graph:
    """Ask of each pair which causes which, with step-by-step reasoning first."""
    pairs = [seeded_order(problem, pair) for pair in combinations(problem.variables, 2)]
    with at_least_edition(2):
        answers = provider.read([reasoned_question(problem, pair, mutual=True) for pair in pairs])
    edges = [edge for answer in answers if answer for edge in answer]
    return Graph(problem.variables, edges, trace=[{"step": "Ask each pair", "added": edges}])


def reasoned_question(
    problem: Problem, pair: Edge, *, mutual: bool = False, whole: bool = False
) -> Question[list[Edge]]:
    """`mutual` offers that each causes the other. `whole` shows all variables, not only the two."""
    first, second = pair
    meanings: list[tuple[str, list[Edge]]] = [
        (f"{first} directly causes {second}", [(first, second)]),
        (f"{second} directly causes {first}", [(second, first)]),
        *[(BOTH, [(first, second), (second, first)])] * mutual,
        (NEITHER, []),
    ]
    by_letter = dict(zip("ABCD", meanings, strict=False))
    options = {letter: said for letter, (said, _) in by_letter.items()}

    def read(text: str) -> list[Edge] | None:
        letter = read_choice(text, options)
        return by_letter[letter][1] if letter else None

    text = "\n\n".join(
        [
            variable_list(problem, problem.variables if whole else pair),
            "\n".join(
                [CHOICE_QUESTION, *(f"{letter}. {said}" for letter, said in options.items())]
            ),
            FORMAT,
        ]
    )
    return Question(Call(text, system=expertise(problem)), read, wording().again(text))
