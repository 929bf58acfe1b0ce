"""The questions that several methods ask, in the words of the provider's edition."""

from collections.abc import Sequence

from harness.chat.question import Question
from harness.data.problem import Problem
from harness.editions import Edition
from harness.editions.wording import (
    CAUSES_QUESTION,
    EFFECTS_QUESTION,
    NEITHER,
    ROOTS_QUESTION,
    both_directions,
    direct_relations,
)
from harness.graph import Edge


def roots_question(edition: Edition, problem: Problem) -> Question[list[str]]:
    return edition.names(problem, ROOTS_QUESTION, role="roots")


def effects_question(
    edition: Edition, problem: Problem, node: str, *context: str
) -> Question[list[str]]:
    """`context` is paragraphs that come before the question."""
    question = EFFECTS_QUESTION.format(node=node)
    return edition.names(problem, question, context=context, about=node, role="effects")


def causes_question(edition: Edition, problem: Problem, node: str) -> Question[list[str]]:
    return edition.names(problem, CAUSES_QUESTION.format(node=node), about=node, role="causes")


def pair_question(
    edition: Edition, problem: Problem, pair: Edge, lines: Sequence[str], *, forced: bool
) -> Question[list[Edge]]:
    """For the pair's edge, or none. A `forced` question does not offer "neither"."""
    options = both_directions(pair) + [NEITHER] * (not forced)
    meanings: list[list[Edge]] = [[pair], [(pair[1], pair[0])], []]
    return edition.choice(problem, options, lines=lines, pair=pair).then(meanings.__getitem__)


def reasoned_pair_question(
    edition: Edition, problem: Problem, pair: Edge, *, mutual: bool = False, whole: bool = False
) -> Question[list[Edge]]:
    """`mutual` offers that each causes the other. `whole` shows all variables, not only the two."""
    options, meanings = zip(*direct_relations(pair, mutual=mutual), strict=True)
    shown = problem.variables if whole else pair
    return edition.reasoned_choice(problem, shown, options).then(meanings.__getitem__)
