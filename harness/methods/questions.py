"""The questions about variables that several methods ask, in the words of the edition in use."""

from collections.abc import Sequence
from functools import partial

from harness.data.problem import Problem
from harness.llm.provider import Call, Question
from harness.methods.replies import Role, read_names
from harness.methods.traversal import CAUSES_QUESTION, EFFECTS_QUESTION, ROOTS_QUESTION
from harness.methods.wording import wording


def roots_question(problem: Problem) -> Question[list[str]]:
    return _question(problem, (), ROOTS_QUESTION, None, "roots")


def effects_question(problem: Problem, node: str, *context: str) -> Question[list[str]]:
    """`context` is paragraphs that come before the question."""
    return _question(problem, context, EFFECTS_QUESTION.format(node=node), node, "effects")


def causes_question(problem: Problem, node: str) -> Question[list[str]]:
    return _question(problem, (), CAUSES_QUESTION.format(node=node), node, "causes")


def _question(
    problem: Problem, context: Sequence[str], question: str, subject: str | None, role: Role
) -> Question[list[str]]:
    text = wording().names(problem, context, question)
    read = partial(read_names, variables=problem.variables, subject=subject, role=role)
    return Question(Call(text), read, wording().again(text))
