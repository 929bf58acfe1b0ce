"""What an edition offers a method, and the parts that most editions share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Protocol

from harness.chat.call import Reply
from harness.chat.found_answer import FoundAnswer
from harness.chat.identity import Identity
from harness.chat.question import Question
from harness.chat.responses import Completion, reply_in
from harness.editions.wording import CHOICE_QUESTION, Role

if TYPE_CHECKING:
    from harness.data.problem import Problem
    from harness.editions.tally import Tally
    from harness.graph import Edge


class ProseReaders(Protocol):
    """Each gives the answer in a reply, or raises `Unreadable`."""

    def edges_in(self, text: str, variables: Sequence[str]) -> FoundAnswer[list[Edge]]: ...

    def graphs_in(
        self, text: str, variables: Sequence[str], most: int
    ) -> FoundAnswer[list[list[Edge]]]: ...

    def names_in(
        self, text: str, variables: Sequence[str], subject: str | None, role: Role | None
    ) -> FoundAnswer[list[str]]: ...

    def order_in(self, text: str, variables: Sequence[str]) -> FoundAnswer[list[str]]: ...

    def choice_in(self, text: str, options: Mapping[str, str]) -> FoundAnswer[str]: ...


def second_readers() -> ProseReaders:
    """Loaded on first use, as their patterns are slow to compile."""
    from harness.editions.second import readers

    return readers


@dataclass(frozen=True)
class Edition(ABC):
    """How each kind of question is put, and how its reply is read.

    Each method gives a `Question`, for `provider.read`. `context` is paragraphs that come before
    the question.
    """

    number: ClassVar[int]
    tokens_around_an_edge: ClassVar[int]
    """Beside those of its two names."""
    tokens_for_a_letter: ClassVar[int]
    judges_names_by_agreement: ClassVar[bool] = False
    """Whether `got-cd-bfs` keeps the answers that agree most, and not those with most edges."""
    guided_methods_have_a_control: ClassVar[bool] = True
    """Whether `order-posterior` is the search behind `tally`, with no model."""
    keeps_stated_settings: ClassVar[bool] = True
    """Whether a call's own temperature and token limit outrank the recording's."""
    describes_its_recording: ClassVar[bool] = True
    """Whether checksums hold its number, and records its settings and flawed replies."""

    @abstractmethod
    def graph(
        self,
        problem: Problem,
        request: str,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[Edge]]:
        """Ask for edges. `effects` are the variables whose causes are wanted, if not all."""

    @abstractmethod
    def graphs(
        self,
        problem: Problem,
        request: str,
        count: int,
        *,
        context: Sequence[str] = (),
        effects: Sequence[str] | None = None,
    ) -> Question[list[list[Edge]]]:
        """Ask for several graphs in one reply."""

    @abstractmethod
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
        """Ask for variables other than `about`. `lines` follow the question."""

    @abstractmethod
    def choice(
        self,
        problem: Problem,
        options: Sequence[str],
        *,
        question: str = CHOICE_QUESTION,
        lines: Sequence[str] = (),
        pair: Edge | None = None,
    ) -> Question[int]:
        """Ask which option holds, by its index. The first two may be `pair` and its reverse."""

    # The forms with reasoning, in which the system prompt gives the domain.

    @abstractmethod
    def reasoned_graph(self, problem: Problem, shown: Sequence[str]) -> Question[list[Edge]]: ...

    @abstractmethod
    def reasoned_names(
        self, problem: Problem, question: str, about: str | None
    ) -> Question[list[str]]:
        """One turn of a conversation: for the effects of `about`, or else for the roots."""

    @abstractmethod
    def reasoned_choice(
        self, problem: Problem, shown: Sequence[str], options: Sequence[str]
    ) -> Question[int]: ...

    # The questions of `order-guided`, which words its own `opening`.

    @abstractmethod
    def order(self, opening: str, listed: Sequence[str]) -> Question[list[str]]: ...

    @abstractmethod
    def direction(self, opening: str, pair: Edge) -> Question[str]:
        """The answer is A for the edge `pair`, and B for its reverse."""

    @abstractmethod
    def log_odds_of_a(self, tokens: Sequence[Mapping[str, float]]) -> float | None:
        """From the log-probabilities of a reply to `direction`."""

    @property
    def for_several_graphs(self) -> Edition:
        """The edition that carries on a chain which began with `graphs`."""
        return self

    @property
    def prose(self) -> ProseReaders:
        """For the replies to a method's own prompts."""
        return second_readers()

    def tally(self, problem: Problem, method: str) -> Tally:
        """Counts a model's claimed edges as votes, and weighs them against the data."""
        from harness.editions.sampler.votes import Votes

        return Votes(problem)

    def reply_in(self, completion: Completion, asked: Identity) -> Reply:
        return reply_in(completion, asked)
