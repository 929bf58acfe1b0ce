"""Edition 1's prompts, which asked for no answer tags."""

from collections.abc import Mapping, Sequence

from harness.data.problem import Problem
from harness.graph import Edge
from harness.methods.edition1.choices import read_choice
from harness.methods.edition1.edges import read_edges
from harness.methods.prompting import prompt

NAMES_FORMAT = "Answer with the names only, separated by commas, or with the word none."
_MOST_EDGES_A_VARIABLE = 2.5


def edges_format(variables: int, effects: int) -> str:
    most = min(int(_MOST_EDGES_A_VARIABLE * effects), variables * (variables - 1) // 2)
    return (
        'Write a numbered list with one relation a line, in the form "Cause -> Effect". '
        "Use only the variable names above, with no explanations. The graph must have no "
        f"cycles. Give at most {most} relations, each once, then write END."
    )


class FirstWording:
    def names(
        self, problem: Problem, context: Sequence[str], question: str, lines: Sequence[str] = ()
    ) -> str:
        request = ("\n" if lines else " ").join([question, *lines, NAMES_FORMAT])
        return prompt(problem, *context, request)

    def graph(self, problem: Problem, context: Sequence[str], request: str, effects: int) -> str:
        form = edges_format(len(problem.variables), effects)
        return prompt(problem, *context, f"{request} {form}")

    def again(self, asked: str) -> str:
        return asked

    def choice(self, problem: Problem, lines: Sequence[str], letters: str) -> tuple[str, str]:
        question = "\n".join(["Which statement is most likely true?", *lines])
        text = prompt(problem, question, f"Answer with one letter: {letters}.")
        return text, f"{text} Write the letter and nothing else."


def read_pair(text: str, options: Mapping[str, str], pair: Edge) -> str | None:
    """The letter chosen, or else that of the one edge which the reply writes out."""
    if letter := read_choice(text, options):
        return letter
    written = set(read_edges(text, pair) or ())
    return "A" if written == {pair} else "B" if written == {pair[::-1]} else None
