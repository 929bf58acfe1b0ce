"""How questions are put, in each edition. Any change to a prompt voids its cassettes.

What many calls share comes first, since a server reads a repeated prefix only once.
"""

from collections.abc import Sequence

from harness.data.problem import Problem
from harness.llm.editions import FIRST_EDITION, edition_in_use
from harness.methods.edition1.wording import FirstWording
from harness.methods.prompting import prompt

TAGS = "between <answer> and </answer>"
# Without an example, a small model takes "<answer>" for a blank to fill in.
EDGES_EXAMPLE = "<answer>\nCause -> Effect\nCause -> Effect\n</answer>"
EDGES_FORMAT = (
    "Use only the variable names above, with no explanations. Give each relation once. The graph "
    f"must have no cycles. Write one relation a line, {TAGS}, in this form:\n{EDGES_EXAMPLE}"
)
GRAPHS_FORMAT = (
    "Use only the variable names above, with no explanations. No graph may have a cycle. Number "
    f"the graphs, and write each one {TAGS}, in this form:\nGraph 1:\n{EDGES_EXAMPLE}"
)
NAME_LIST_FORMAT = (
    f"Answer the question below with variable names only, separated by commas, {TAGS}. "
    "If there are none, write the word none there. Give no explanations."
)
ORDER_FORMAT = (
    f"Write every variable's name once, separated by commas, {TAGS}. Give no explanations."
)
REASON_FIRST = (
    "First think it through step by step, in a few short sentences. Then end your reply with "
    "your final answer inside answer tags"
)
CHOICE_QUESTION = "Which statement is most likely true?"
_REMINDER = f"Write only the answer, {TAGS}."


def choice_format(letters: str) -> str:
    return f"Answer the question below with one letter, {letters}, {TAGS}. Write nothing else."


class SecondWording:
    def names(
        self, problem: Problem, context: Sequence[str], question: str, lines: Sequence[str] = ()
    ) -> str:
        """A question about variables. `lines` follow it, such as the answers to merge."""
        return prompt(problem, NAME_LIST_FORMAT, *context, "\n".join([question, *lines]))

    def graph(self, problem: Problem, context: Sequence[str], request: str, effects: int) -> str:
        """A request for edges into this many `effects`, which only edition 1 had a use for."""
        return prompt(problem, *context, f"{request} {EDGES_FORMAT}")

    def again(self, asked: str) -> str:
        """The prompt for a second attempt, after a reply that could not be read."""
        return f"{asked}\n\n{_REMINDER}" if "<answer>" in asked else asked

    def choice(self, problem: Problem, lines: Sequence[str], letters: str) -> tuple[str, str]:
        """The prompts of both attempts at a multiple-choice question."""
        text = prompt(problem, choice_format(letters), "\n".join([CHOICE_QUESTION, *lines]))
        return text, self.again(text)


def wording() -> FirstWording | SecondWording:
    """That of the edition in use."""
    return FirstWording() if edition_in_use() == FIRST_EDITION else SecondWording()
