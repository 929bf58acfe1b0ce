"""Editions: everything that decides which prompt a method sends next.

A method's later prompts quote what it read from earlier replies, and a cassette is looked up by
its prompts. A model that has shut down cannot be asked again. So these may never change:

- Any result of the code in this package: the wording, the schemas, the readers, the samplers.
- The numbers that it takes from `harness.learning`, and the text that `harness.chat.responses`
  takes from a stored response.
- Which questions a built-in method asks, and in what order of dependence.

To improve any of them, add an edition. Code elsewhere calls `provider.edition`, and never tests
which edition that is. `tests/released` replays each release's cassettes to hold all this.
"""

from harness.editions.edition import Edition
from harness.editions.first.edition import First
from harness.editions.second.edition import Second
from harness.editions.third.edition import Third
from harness.errors import InputError

__all__ = ["EDITIONS", "NEWEST", "NEWEST_IN_PROSE", "UNSTATED", "Edition", "edition_numbered"]

EDITIONS: dict[int, Edition] = {each.number: each for each in (First(), Second(), Third())}
NEWEST = EDITIONS[max(EDITIONS)]
"""That of a new recording."""
NEWEST_IN_PROSE = EDITIONS[2]
"""For a source that is no service, and so may know nothing of schemas."""
UNSTATED = EDITIONS[1]
"""That of a stored file which names none."""


def edition_numbered(number: int) -> Edition:
    if number not in EDITIONS:
        raise InputError(
            f"There is no edition {number} of the prompts; this version has 1 to {NEWEST.number}."
        )
    return EDITIONS[number]
