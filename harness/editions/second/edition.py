"""Edition 2's questions. What many calls share comes first, as a server reads it only once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from harness.chat.call import Call
from harness.chat.question import Parser, Question
from harness.editions.edition import Edition, second_readers
from harness.editions.wording import (
    CHOICE_QUESTION,
    DIRECTION_QUESTION,
    LISTING,
    ORDER_QUESTION,
    TRIPLET_REQUEST,
    Role,
    both_directions,
    expertise,
    lettered,
    name_list,
    option_lines,
    prompt,
    spoken_letters,
    variable_list,
)

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.graph import Edge

T = TypeVar("T")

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
_REASONED_FORM = "Use this form:\nReasoning: ...\n<answer>...</answer>"
_REASONED_EDGES = (
    f"{REASON_FIRST}: one relation a line, or the word none. Use this form:\n"
    "Reasoning: ...\n<answer>\nCause -> Effect\n</answer>"
)
_ONE_LETTER = "Answer the question below with one letter, A or B. Write nothing else."
_REMINDER = f"Write only the answer, {TAGS}."


def choice_format(letters: str) -> str:
    return f"Answer the question below with one letter, {letters}, {TAGS}. Write nothing else."


class Second(Edition):
    number = 2
    tokens_around_an_edge = 5
    tokens_for_a_letter = 6

    def graph(
        self,
        problem: Problem,
        request: str,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[Edge]]:
        text = prompt(problem, *context, f"{request} {EDGES_FORMAT}")
        return _tagged(text, partial(second_readers().edges_in, variables=problem.variables))

    def graphs(
        self,
        problem: Problem,
        request: str,
        count: int,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[list[Edge]]]:
        read = partial(second_readers().graphs_in, variables=problem.variables, most=count)
        return Question(Call(prompt(problem, *context, f"{request} {GRAPHS_FORMAT}")), read)

    def names(
        self,
        problem: Problem,
        question: str,
        *,
        context: Sequence[str] = (),
        lines: Sequence[str] = (),
        about: str | None = None,
        role: Role | None = None,
    ) -> Question[list[str]]:
        text = prompt(problem, NAME_LIST_FORMAT, *context, "\n".join([question, *lines]))
        read = second_readers().names_in
        return _tagged(text, partial(read, variables=problem.variables, subject=about, role=role))

    def choice(
        self,
        problem: Problem,
        options: Sequence[str],
        *,
        question: str = CHOICE_QUESTION,
        lines: Sequence[str] = (),
        pair: Edge | None = None,
    ) -> Question[int]:
        form = choice_format(spoken_letters(options))
        text = prompt(problem, form, "\n".join([question, *lines, *option_lines(options)]))
        return _tagged_choice(text, options)

    def reasoned_graph(self, problem: Problem, shown: Sequence[str]) -> Question[list[Edge]]:
        text = "\n\n".join([TRIPLET_REQUEST, variable_list(problem, shown), _REASONED_EDGES])
        read = partial(second_readers().edges_in, variables=tuple(sorted(shown)))
        return _tagged(text, read, expertise(problem))

    def reasoned_names(
        self, problem: Problem, question: str, about: str | None
    ) -> Question[list[str]]:
        # A graph with no cycle has a root, so that question does not offer "none".
        names = "the variables' names, separated by commas" + ", or the word none" * bool(about)
        read = second_readers().names_in
        return _tagged(
            f"{question} {REASON_FIRST}: {names}. {_REASONED_FORM}",
            partial(read, variables=problem.variables, subject=about, role="effects"),
        )

    def reasoned_choice(
        self, problem: Problem, shown: Sequence[str], options: Sequence[str]
    ) -> Question[int]:
        asked = "\n".join([CHOICE_QUESTION, *option_lines(options)])
        form = f"{REASON_FIRST}: one letter. {_REASONED_FORM}"
        text = "\n\n".join([variable_list(problem, shown), asked, form])
        return _tagged_choice(text, options, expertise(problem))

    def order(self, opening: str, listed: Sequence[str]) -> Question[list[str]]:
        text = f"{opening}\n\n{ORDER_QUESTION} {ORDER_FORMAT}\n\n{LISTING}{name_list(listed)}"
        return Question(Call(text), partial(second_readers().order_in, variables=listed))

    def direction(self, opening: str, pair: Edge) -> Question[str]:
        options = both_directions(pair)
        asked = "\n".join([DIRECTION_QUESTION, *option_lines(options)])
        read = partial(second_readers().choice_in, options=lettered(options))
        return Question(Call(f"{opening}\n\n{_ONE_LETTER}\n\n{asked}"), read)

    def log_odds_of_a(self, tokens: Sequence[Mapping[str, float]]) -> float | None:
        """At the first token that is likeliest to be A or B, by each letter's best spelling."""

        def letter(token: str) -> str:
            return token.strip(" \t\n*(>▁Ġ.):")

        for chances in tokens:
            if len(chances) > 1 and letter(max(chances, key=chances.__getitem__)) in ("A", "B"):
                first, second = (
                    max(
                        [log for token, log in chances.items() if letter(token) == each]
                        or [min(chances.values())]
                    )
                    for each in "AB"
                )
                return first - second
        return None


def _tagged(text: str, read: Parser[T], system: str | None = None) -> Question[T]:
    return Question(Call(text, system), read, f"{text}\n\n{_REMINDER}")


def _tagged_choice(text: str, options: Sequence[str], system: str | None = None) -> Question[int]:
    by_letter = lettered(options)
    read = partial(second_readers().choice_in, options=by_letter)
    question: Question[str] = _tagged(text, read, system)
    return question.then(list(by_letter).index)
