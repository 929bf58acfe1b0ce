"""The provider of the method that is running, for the readers that are given only a text.

Built-in methods never need this, as they ask through `provider.edition`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from harness.errors import InputError

if TYPE_CHECKING:
    from harness.llm.provider import Provider

_own: ContextVar[Provider] = ContextVar("provider")
# A new thread inherits no context variable, so it looks here.
_all: dict[object, Provider] = {}


@contextmanager
def running_with(provider: Provider) -> Iterator[None]:
    token, holder = _own.set(provider), object()
    _all[holder] = provider
    try:
        yield
    finally:
        del _all[holder]
        _own.reset(token)


def running_provider() -> Provider | None:
    """None outside any method."""
    if own := _own.get(None):
        return own
    providers = list(_all.copy().values())
    if len({provider.edition for provider in providers}) > 1:
        raise InputError(
            "Methods of two editions are running at once, and this thread belongs to neither; "
            "start it with contextvars.copy_context().run."
        )
    return providers[-1] if providers else None
