"""Edition 3's questions.

Each prompt also describes its JSON in words, so it can be sent to a service that takes no schema.
What many calls share comes first, as a server reads it only once.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from harness.chat.call import MAX_TOKENS, Call
from harness.chat.question import Question
from harness.editions.edition import Edition
from harness.editions.third import readers
from harness.editions.third.schemas import TEXT, Schema, list_of, one_of, record, response_format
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
    tokens_a_name,
    variable_list,
)

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.graph import Edge

T = TypeVar("T")

EDGES_SHOWN = '[{"cause": NAME, "effect": NAME}, ...]'
_GRAPH_RULES = "Give each relation once. The graph must have no cycles."
_GRAPHS_RULES = "Give each relation once in a graph. No graph may have a cycle."
_REASON_FIRST = 'First give your reasoning in "reasoning", in two or three short sentences.'
# Above the 2.5 at which the paper's score begins to fall, so that the score still decides.
_MOST_EDGES_A_VARIABLE = 3


@dataclass(frozen=True)
class _Field(Generic[T]):
    """The part of a reply that holds the answer."""

    name: str
    shown: str
    schema: Schema
    check: Callable[[Any], T]
    reasoned: bool = False

    @property
    def form(self) -> str:
        fields = '"reasoning": "...", ' * self.reasoned + f'"{self.name}": {self.shown}'
        form = f"Reply with JSON alone, on one line, in this form: {{{fields}}}"
        return f"{form} {_REASON_FIRST}" if self.reasoned else form

    def asked_by(self, text: str, system: str | None = None) -> Question[T]:
        fields = {"reasoning": TEXT} if self.reasoned else {}
        schema = record(**fields, **{self.name: self.schema})
        call = Call(text, system, options={"response_format": response_format(schema)})
        return Question(call, partial(readers.field_in, name=self.name, check=self.check))


class Third(Edition):
    number = 3
    tokens_around_an_edge = 10
    tokens_for_a_letter = 16
    judges_names_by_agreement = True

    def graph(
        self,
        problem: Problem,
        request: str,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[Edge]]:
        names, effects = problem.variables, effects or problem.variables
        schema = _edges(names, effects, 1, _MOST_EDGES_A_VARIABLE * len(effects))
        field = _Field("edges", EDGES_SHOWN, schema, partial(readers.edges_among, names))
        return field.asked_by(prompt(problem, field.form, *context, f"{request} {_GRAPH_RULES}"))

    def graphs(
        self,
        problem: Problem,
        request: str,
        count: int,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[list[Edge]]]:
        names, effects = problem.variables, effects or problem.variables
        # JSON that is cut off is lost whole, so the graphs share the usual limit between them.
        room = int(MAX_TOKENS / count / (2 * tokens_a_name(names) + self.tokens_around_an_edge))
        most = min(_MOST_EDGES_A_VARIABLE * len(effects), max(room, len(effects)))
        field = _Field(
            "graphs",
            f'[{{"edges": {EDGES_SHOWN}}}, ...]',
            list_of(record(edges=_edges(names, effects, 1, most)), count, count),
            partial(readers.graphs_among, names, count),
        )
        return field.asked_by(prompt(problem, field.form, *context, f"{request} {_GRAPHS_RULES}"))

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
        field = _names(problem.variables, about, role)
        asked = "\n".join([question, *lines])
        return field.asked_by(prompt(problem, field.form, *context, asked))

    def choice(
        self,
        problem: Problem,
        options: Sequence[str],
        *,
        question: str = CHOICE_QUESTION,
        lines: Sequence[str] = (),
        pair: Edge | None = None,
    ) -> Question[int]:
        field = _letter(options, reasoned=True)
        asked = "\n".join([question, *lines, *option_lines(options)])
        return field.asked_by(prompt(problem, field.form, asked))

    def reasoned_graph(self, problem: Problem, shown: Sequence[str]) -> Question[list[Edge]]:
        schema = _edges(shown, shown, 0, len(shown))
        field = _Field("edges", EDGES_SHOWN, schema, partial(readers.edges_among, shown), True)
        text = "\n\n".join([TRIPLET_REQUEST, variable_list(problem, shown), field.form])
        return field.asked_by(text, expertise(problem))

    def reasoned_names(
        self, problem: Problem, question: str, about: str | None
    ) -> Question[list[str]]:
        field = _names(problem.variables, about, "effects" if about else "roots", reasoned=True)
        return field.asked_by(f"{question}\n\n{field.form}")

    def reasoned_choice(
        self, problem: Problem, shown: Sequence[str], options: Sequence[str]
    ) -> Question[int]:
        field = _letter(options, reasoned=True)
        asked = "\n".join([CHOICE_QUESTION, *option_lines(options)])
        text = "\n\n".join([variable_list(problem, shown), asked, field.form])
        return field.asked_by(text, expertise(problem))

    def order(self, opening: str, listed: Sequence[str]) -> Question[list[str]]:
        schema = list_of(one_of(listed), len(listed), len(listed))
        field = _Field("order", "[NAME, ...]", schema, partial(readers.order_among, listed))
        asked = f"{ORDER_QUESTION} Give every name once."
        return field.asked_by(
            "\n\n".join([opening, field.form, asked, LISTING + name_list(listed)])
        )

    def direction(self, opening: str, pair: Edge) -> Question[str]:
        options = both_directions(pair)
        field, asked = _letter(options), "\n".join([DIRECTION_QUESTION, *option_lines(options)])
        return field.asked_by("\n\n".join([opening, field.form, asked])).then("AB".__getitem__)

    def log_odds_of_a(self, tokens: Sequence[Mapping[str, float]]) -> float | None:
        """At the token that holds the letter. The chances of its spellings add up."""

        def letter(token: str) -> str:
            return token.strip(' \t\n▁Ġ":}').upper()

        for chances in tokens:
            if len(chances) > 1 and letter(max(chances, key=chances.__getitem__)) in ("A", "B"):
                first, second = (
                    _log_sum([log for token, log in chances.items() if letter(token) == each])
                    for each in "AB"
                )
                # A letter that is not listed is no likelier than the last that is.
                least = min(chances.values())
                return max(first, least) - max(second, least)
        return None


def _edges(causes: Sequence[str], effects: Sequence[str], least: int, most: int) -> Schema:
    return list_of(record(cause=one_of(causes), effect=one_of(effects)), least, most)


def _names(
    variables: Sequence[str], about: str | None, role: Role | None, *, reasoned: bool = False
) -> _Field[list[str]]:
    others = [name for name in variables if name != about]
    # A graph with no cycle has a root.
    schema = list_of(one_of(others), int(role == "roots"), len(others))
    check = partial(readers.names_among, variables, about)
    return _Field(role or "names", "[NAME, ...]", schema, check, reasoned)


def _letter(options: Sequence[str], *, reasoned: bool = False) -> _Field[int]:
    letters = list(lettered(options))
    return _Field("answer", "LETTER", one_of(letters), letters.index, reasoned)


def _log_sum(logs: Sequence[float]) -> float:
    top = max(logs, default=-math.inf)
    return top + math.log(sum(math.exp(log - top) for log in logs)) if logs else top
