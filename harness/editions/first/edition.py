"""Edition 1's questions. The kinds that it never had are edition 2's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from harness.chat.call import Call, Reply
from harness.chat.identity import Identity
from harness.chat.question import Question
from harness.chat.responses import Completion, is_refusal, stated_tokens
from harness.editions.edition import Edition, ProseReaders
from harness.editions.second.edition import Second
from harness.editions.wording import (
    CHOICE_QUESTION,
    Role,
    lettered,
    option_lines,
    prompt,
    spoken_letters,
)

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.editions.tally import Tally
    from harness.graph import Edge

NAMES_FORMAT = "Answer with the names only, separated by commas, or with the word none."
_MOST_EDGES_A_VARIABLE = 2.5
_THOUGHT = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)


def edges_format(variables: int, effects: int) -> str:
    most = min(int(_MOST_EDGES_A_VARIABLE * effects), variables * (variables - 1) // 2)
    return (
        'Write a numbered list with one relation a line, in the form "Cause -> Effect". '
        "Use only the variable names above, with no explanations. The graph must have no "
        f"cycles. Give at most {most} relations, each once, then write END."
    )


class First(Second):
    number = 1
    guided_methods_have_a_control = False
    keeps_stated_settings = False
    describes_its_recording = False

    def graph(
        self,
        problem: Problem,
        request: str,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[Edge]]:
        names = problem.variables
        text = prompt(
            problem, *context, f"{request} {edges_format(len(names), len(effects or names))}"
        )
        return Question(Call(text), partial(self.prose.edges_in, variables=names))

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
        request = ("\n" if lines else " ").join([question, *lines, NAMES_FORMAT])
        read = partial(self.prose.names_in, variables=problem.variables, subject=about, role=role)
        return Question(Call(prompt(problem, *context, request)), read)

    def choice(
        self,
        problem: Problem,
        options: Sequence[str],
        *,
        question: str = CHOICE_QUESTION,
        lines: Sequence[str] = (),
        pair: Edge | None = None,
    ) -> Question[int]:
        from harness.editions.first.readers import direction_in

        asked = "\n".join([question, *lines, *option_lines(options)])
        text = prompt(problem, asked, f"Answer with one letter: {spoken_letters(options)}.")
        read = partial(direction_in, options=lettered(options), pair=pair)
        again = f"{text} Write the letter and nothing else."
        return Question[str](Call(text), read, again).then(list(lettered(options)).index)

    @property
    def for_several_graphs(self) -> Edition:
        return Second()

    @property
    def prose(self) -> ProseReaders:
        from harness.editions.first import readers

        return readers

    def tally(self, problem: Problem, method: str) -> Tally:
        from harness.editions.first.sampler.votes import Votes

        return Votes(problem, method)

    def reply_in(self, completion: Completion, asked: Identity) -> Reply:
        if asked.options:  # They came after this edition, so such a call is read in full.
            return super().reply_in(completion, asked)
        choice = completion["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(str(part.get("text", "")) for part in content if type(part) is dict)
        return Reply(
            _THOUGHT.sub("", str(content)),
            cut_off=choice.get("finish_reason") == "length",
            refused=is_refusal(choice),
            prompt_tokens=stated_tokens(completion, "prompt_tokens"),
            completion_tokens=stated_tokens(completion, "completion_tokens"),
        )
