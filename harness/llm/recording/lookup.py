"""Which stored reply answers a call that may have been recorded under several token limits."""

from collections.abc import Callable, Mapping, Sequence

from harness.llm.call import Call
from harness.llm.identity import Identity
from harness.llm.interaction import Interaction
from harness.llm.responses import Flaw

Stored = Mapping[str, Interaction]


def best_stored(
    asked: Sequence[Identity], own: Stored, siblings: Callable[[], Stored]
) -> Interaction | None:
    """That under the highest limit, as one is only bought when those below it fell short.

    A cell's own cassette comes first, so that it replays whatever other cells have bought since.
    """
    return _highest(asked, own) or _highest(asked, siblings())


def still_to_buy(
    asked: Sequence[Identity], stored: Interaction | None, call: Call
) -> Identity | None:
    """A method's own limit is passed only when it left no room for any answer."""
    if stored is None:
        return asked[0] if call.states_max_tokens else asked[-1]
    if stored.identity.key == asked[-1].key:
        return None
    fell_short = stored.flaw is Flaw.NO_ROOM if call.states_max_tokens else stored.cut_off
    return asked[-1] if fell_short else None


def _highest(asked: Sequence[Identity], stored: Stored) -> Interaction | None:
    return next((stored[each.key] for each in reversed(asked) if each.key in stored), None)
